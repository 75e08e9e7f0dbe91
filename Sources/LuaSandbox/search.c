// `string.find`, `match`, `gmatch` and `gsub`, on the step-counted matcher.
//
// Invariant: they give what Lua's own give. The iterator of `gmatch` keeps its progress in integer
// upvalues, where a snapshot can find it.
#include "pattern.h"

// Stands for the work that the matcher leaves uncharged when it ends early.
enum { CALL_STEPS = 8 };

// [-0, +0, e] Takes the subject and the pattern from the stack.
static void prepare(Matcher *m, lua_State *L, int subject, int pattern) {
  size_t length;
  m->L = L;
  m->work = 0;
  m->subject = luaL_checklstring(L, subject, &length);
  m->subject_end = m->subject + length;
  m->pattern = luaL_checklstring(L, pattern, &length);
  m->pattern_end = m->pattern + length;
  sandbox_charge(L, CALL_STEPS);
}

static bool take_anchor(Matcher *m) {
  bool anchored = m->pattern < m->pattern_end && *m->pattern == '^';
  m->pattern += anchored;
  return anchored;
}

// [-0, +0, e] The offset that the third argument gives. It may lie past the end.
static lua_Integer start_offset(Matcher *m) {
  lua_Integer position = luaL_optinteger(m->L, 3, 1), length = m->subject_end - m->subject;
  if (position > 0) return position - 1;
  return position == 0 || position < -length ? 0 : length + position;
}

// [-0, +1, e] Where the pattern has no captures, the whole match counts as the first.
static void push_capture(Matcher *m, int index, const char *start, const char *end) {
  Capture capture = index < m->capture_count ? m->captures[index] : (Capture){start, end - start};
  if (capture.length == CAPTURE_OPEN) luaL_error(m->L, "unfinished capture");
  if (capture.length == CAPTURE_POSITION) {
    lua_pushinteger(m->L, capture.start - m->subject + 1);
  } else {
    sandbox_charge(m->L, 1 + capture.length / BYTES_PER_STEP);
    lua_pushlstring(m->L, capture.start, (size_t)capture.length);
  }
}

// [-0, +count, e]
static int push_captures(Matcher *m, const char *start, const char *end) {
  int count = m->capture_count ? m->capture_count : 1;
  luaL_checkstack(m->L, count + 1, "too many captures");
  for (int i = 0; i < count; i++) push_capture(m, i, start, end);
  return count;
}

// [-0, +0, e] Moves `*start` to the first match, and returns its end. A match that ends at
// `previous_end` is passed over, so that an empty one does not follow on from another.
static const char *search(Matcher *m, const char **start, bool anchored, const char *previous_end) {
  for (;; ++*start) {
    const char *end = sandbox_match_at(m, *start);
    if (end && end != previous_end) return end;
    if (anchored || *start == m->subject_end) return NULL;
  }
}

// [-0, +0, e] The same for the pattern as plain text.
static const char *search_plain(Matcher *m, const char **start) {
  size_t length = (size_t)(m->pattern_end - m->pattern);
  if (length == 0) return *start;
  for (const char *at = *start; (size_t)(m->subject_end - at) >= length;) {
    size_t span = (size_t)(m->subject_end - at) - length + 1;
    const char *found = memchr(at, *m->pattern, span);
    size_t same = 0;
    while (found && same < length && found[same] == m->pattern[same]) same++;
    size_t scanned = found ? (size_t)(found - at) + same : span;
    sandbox_charge(m->L, 1 + (int64_t)(scanned / BYTES_PER_STEP));
    if (!found) break;
    if (same == length) return (*start = found) + length;
    at = found + 1;
  }
  return NULL;
}

// [-0, +0, e]
static bool is_plain(Matcher *m) {
  sandbox_charge(m->L, (m->pattern_end - m->pattern) / BYTES_PER_STEP);
  for (const char *at = m->pattern; at < m->pattern_end; at++) {
    if (*at && strchr("$%(*+-.?[^", *at)) return false;
  }
  return true;
}

// [-0, +results, e]
static int find_or_match(lua_State *L, bool is_find) {
  Matcher m;
  prepare(&m, L, 1, 2);
  m.capture_count = 0;
  lua_Integer offset = start_offset(&m);
  const char *start = NULL, *end = NULL;
  if (offset <= m.subject_end - m.subject) {
    start = m.subject + offset;
    bool plain = is_find && (lua_toboolean(L, 4) || is_plain(&m));
    end = plain ? search_plain(&m, &start) : search(&m, &start, take_anchor(&m), NULL);
  }
  if (!end) {
    lua_pushnil(L);
    return 1;
  }
  if (!is_find) return push_captures(&m, start, end);
  lua_pushinteger(L, start - m.subject + 1);
  lua_pushinteger(L, end - m.subject);
  return 2 + (m.capture_count ? push_captures(&m, start, end) : 0);
}

// string.find(subject, pattern [, start [, plain]])
int sandbox_find(lua_State *L) { return find_or_match(L, true); }

// string.match(subject, pattern [, start])
int sandbox_match(lua_State *L) { return find_or_match(L, false); }

// [-0, +results, e] The iterator of `gmatch`. Its upvalues are the subject, the pattern, the offset
// to go on from, and the offset where the last match ended, or -1.
int sandbox_gmatch_step(lua_State *L) {
  Matcher m;
  prepare(&m, L, lua_upvalueindex(1), lua_upvalueindex(2));
  lua_Integer offset = lua_tointeger(L, lua_upvalueindex(3));
  lua_Integer previous = lua_tointeger(L, lua_upvalueindex(4));
  if (offset > m.subject_end - m.subject) return 0;
  const char *start = m.subject + offset;
  const char *end = search(&m, &start, false, previous < 0 ? NULL : m.subject + previous);
  if (!end) return 0;
  lua_pushinteger(L, end - m.subject);
  lua_copy(L, -1, lua_upvalueindex(3));
  lua_replace(L, lua_upvalueindex(4));
  return push_captures(&m, start, end);
}

// string.gmatch(subject, pattern [, start])
int sandbox_gmatch(lua_State *L) {
  Matcher m;
  prepare(&m, L, 1, 2);
  lua_Integer offset = start_offset(&m);
  lua_settop(L, 2);
  lua_pushinteger(L, offset);
  lua_pushinteger(L, -1);
  lua_pushcclosure(L, sandbox_gmatch_step, 4);
  return 1;
}

// [-0, +0, e] Appends the third argument, with `%0` to `%9` and `%%` filled in.
static void append_template(Matcher *m, luaL_Buffer *out, const char *start, const char *end) {
  size_t length;
  const char *next = lua_tolstring(m->L, 3, &length), *last = next + length;
  for (const char *mark; (mark = memchr(next, '%', (size_t)(last - next))); next = mark + 2) {
    sandbox_charge(m->L, 1);
    sandbox_append(out, next, (size_t)(mark - next));
    int number = mark[1] - '0';
    if (mark[1] == '%') {
      sandbox_append(out, mark, 1);
    } else if (number == 0) {
      sandbox_append(out, start, (size_t)(end - start));
    } else if (number < 0 || number > 9) {
      luaL_error(m->L, "invalid use of '%%' in replacement string");
    } else if (number > 1 && number > m->capture_count) {
      luaL_error(m->L, "invalid capture index %%%d in replacement string", number);
    } else {
      push_capture(m, number - 1, start, end);
      sandbox_append_top(out);
    }
  }
  sandbox_append(out, next, (size_t)(last - next));
}

// [-0, +0, e] Appends what the third argument makes of a match.
static void append_replacement(Matcher *m, luaL_Buffer *out, const char *start, const char *end) {
  lua_State *L = m->L;
  sandbox_charge(L, 1);
  if (lua_isstring(L, 3)) {
    append_template(m, out, start, end);
    return;
  }
  if (lua_istable(L, 3)) {
    push_capture(m, 0, start, end);
    lua_gettable(L, 3);
  } else {
    lua_pushvalue(L, 3);
    lua_call(L, push_captures(m, start, end), 1);
  }
  if (lua_isstring(L, -1)) {
    sandbox_append_top(out);
  } else if (lua_toboolean(L, -1)) {
    luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
  } else {
    lua_pop(L, 1);
    sandbox_append(out, start, (size_t)(end - start));
  }
}

// string.gsub(subject, pattern, replacement [, most])
int sandbox_gsub(lua_State *L) {
  Matcher m;
  prepare(&m, L, 1, 2);
  lua_Integer most = luaL_optinteger(L, 4, LUA_MAXINTEGER), count = 0;
  luaL_argexpected(L, lua_isstring(L, 3) || lua_istable(L, 3) || lua_isfunction(L, 3), 3,
                   "string/function/table");
  bool anchored = take_anchor(&m);
  if (anchored && most > 1) most = 1;
  luaL_Buffer out;
  luaL_buffinit(L, &out);
  const char *copied = m.subject;
  for (; count < most; count++) {
    const char *start = copied, *end = search(&m, &start, anchored, count ? copied : NULL);
    if (!end) break;
    sandbox_append(&out, copied, (size_t)(start - copied));
    append_replacement(&m, &out, start, end);
    copied = end;
  }
  if (count == 0) {
    lua_pushvalue(L, 1);
  } else {
    sandbox_append(&out, copied, (size_t)(m.subject_end - copied));
    luaL_pushresult(&out);
  }
  lua_pushinteger(L, count);
  return 2;
}
