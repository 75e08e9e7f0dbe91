// A backtracking matcher for Lua's patterns. Lua's own cannot be interrupted, and a short pattern
// can keep it busy for hours.
//
// A pattern is read as it is matched, so, as in Lua, a fault in it is an error only once it is
// reached. Classes are ASCII in every locale.
//
// Invariant: every loop adds to `work`, which is charged as it mounts up, and recursion is bounded.
#include "pattern.h"

enum { MAX_DEPTH = 200, WORK_PER_STEP = 4, WORK_PER_CHARGE = 256 };

// The text of the pattern that matches one byte: a literal, `.`, a class or a set.
typedef struct {
  const char *start, *end;
} Atom;

static const char *match_rest(Matcher *m, const char *at, const char *pattern);

static inline void add_work(Matcher *m, size_t work) {
  m->work += work;
  if (m->work < WORK_PER_CHARGE) return;
  sandbox_charge(m->L, (int64_t)(m->work / WORK_PER_STEP));
  m->work = 0;
}

static inline bool between(unsigned char byte, unsigned char low, unsigned char high) {
  return byte >= low && byte <= high;
}

// Whether `%` and `name` match `byte`.
static bool in_class(unsigned char byte, unsigned char name) {
  bool letter = between(byte | 0x20, 'a', 'z'), digit = between(byte, '0', '9'), found;
  bool negated = between(name, 'A', 'Z');
  switch (negated ? name | 0x20 : name) {
    case 'a': found = letter; break;
    case 'c': found = byte < ' ' || byte == 0x7F; break;
    case 'd': found = digit; break;
    case 'g': found = between(byte, '!', '~'); break;
    case 'l': found = between(byte, 'a', 'z'); break;
    case 'p': found = between(byte, '!', '~') && !letter && !digit; break;
    case 's': found = byte == ' ' || between(byte, '\t', '\r'); break;
    case 'u': found = between(byte, 'A', 'Z'); break;
    case 'w': found = letter || digit; break;
    case 'x': found = digit || between(byte | 0x20, 'a', 'f'); break;
    case 'z': found = byte == 0; break;
    default: return byte == name;
  }
  return found != negated;
}

static bool in_set(unsigned char byte, Atom set) {
  const unsigned char *item = (const unsigned char *)set.start + 1;
  const unsigned char *bracket = (const unsigned char *)set.end - 1;
  bool negated = *item == '^';
  for (item += negated; item < bracket;) {
    bool found;
    if (*item == '%') {
      found = in_class(byte, item[1]);
      item += 2;
    } else if (item[1] == '-' && item + 2 < bracket) {
      found = between(byte, item[0], item[2]);
      item += 3;
    } else {
      found = byte == *item++;
    }
    if (found) return !negated;
  }
  return negated;
}

static Atom read_atom(Matcher *m, const char *start) {
  const char *next = start + 1, *end = m->pattern_end;
  if (*start == '%') {
    if (next == end) luaL_error(m->L, "malformed pattern (ends with '%%')");
    return (Atom){start, next + 1};
  }
  if (*start != '[') return (Atom){start, next};
  if (next < end && *next == '^') next++;
  // The first member is never the closing bracket.
  for (const char *first = next; next < end; next += *next == '%' && next + 1 < end ? 2 : 1) {
    if (*next == ']' && next > first) {
      add_work(m, (size_t)(next - start));
      return (Atom){start, next + 1};
    }
  }
  luaL_error(m->L, "malformed pattern (missing ']')");
  return (Atom){start, end};
}

static inline bool atom_matches(Matcher *m, Atom atom, const char *at) {
  add_work(m, (size_t)(atom.end - atom.start));
  if (at >= m->subject_end) return false;
  switch (*atom.start) {
    case '.': return true;
    case '%': return in_class((unsigned char)*at, (unsigned char)atom.start[1]);
    case '[': return in_set((unsigned char)*at, atom);
    default: return *at == *atom.start;
  }
}

// `*` and `+`, from the first byte that may be left out.
static const char *match_longest(Matcher *m, const char *least, Atom atom) {
  const char *at = least;
  while (atom_matches(m, atom, at)) at++;
  for (;; at--) {
    const char *end = match_rest(m, at, atom.end + 1);
    if (end || at == least) return end;
  }
}

// `-`
static const char *match_shortest(Matcher *m, const char *at, Atom atom) {
  for (;; at++) {
    const char *end = match_rest(m, at, atom.end + 1);
    if (end || !atom_matches(m, atom, at)) return end;
  }
}

// `(` and `()`
static const char *open_capture(Matcher *m, const char *at, const char *pattern) {
  if (m->capture_count == MAX_CAPTURES) luaL_error(m->L, "too many captures");
  bool is_position = pattern < m->pattern_end && *pattern == ')';
  m->captures[m->capture_count++] = (Capture){at, is_position ? CAPTURE_POSITION : CAPTURE_OPEN};
  const char *end = match_rest(m, at, pattern + is_position);
  if (!end) m->capture_count--;
  return end;
}

// `)`
static const char *close_capture(Matcher *m, const char *at, const char *pattern) {
  int index = m->capture_count - 1;
  while (index >= 0 && m->captures[index].length != CAPTURE_OPEN) index--;
  if (index < 0) luaL_error(m->L, "invalid pattern capture");
  Capture *capture = &m->captures[index];
  capture->length = at - capture->start;
  const char *end = match_rest(m, at, pattern);
  if (!end) capture->length = CAPTURE_OPEN;
  return end;
}

// `%b`, with `pair` at its two delimiters.
static const char *skip_balanced(Matcher *m, const char *at, const char *pair) {
  if (m->pattern_end - pair < 2) luaL_error(m->L, "malformed pattern (missing arguments to '%%b')");
  if (at >= m->subject_end || *at != pair[0]) return NULL;
  size_t open = 1;
  while (++at < m->subject_end) {
    add_work(m, 1);
    if (*at == pair[1]) {
      if (--open == 0) return at + 1;
    } else if (*at == pair[0]) {
      open++;
    }
  }
  return NULL;
}

// `%f`. Both ends of the subject count as NUL.
static bool at_frontier(Matcher *m, const char *at, Atom set) {
  unsigned char before = at > m->subject ? (unsigned char)at[-1] : 0;
  unsigned char after = at < m->subject_end ? (unsigned char)*at : 0;
  return !in_set(before, set) && in_set(after, set);
}

// `%1` to `%9`
static const char *skip_captured(Matcher *m, const char *at, int number) {
  if (number < 1 || number > m->capture_count || m->captures[number - 1].length == CAPTURE_OPEN) {
    luaL_error(m->L, "invalid capture index %%%d", number);
  }
  Capture capture = m->captures[number - 1];
  if (capture.length < 0 || capture.length > m->subject_end - at) return NULL;
  add_work(m, (size_t)capture.length / WORK_PER_STEP);
  return memcmp(capture.start, at, (size_t)capture.length) == 0 ? at + capture.length : NULL;
}

// Items with no choice to make are matched in the loop; the others recurse on the rest.
static const char *match_items(Matcher *m, const char *at, const char *pattern) {
  while (at && pattern < m->pattern_end) {
    add_work(m, 1);
    bool is_last = pattern + 1 == m->pattern_end;
    if (*pattern == '(') return open_capture(m, at, pattern + 1);
    if (*pattern == ')') return close_capture(m, at, pattern + 1);
    if (*pattern == '$' && is_last) return at == m->subject_end ? at : NULL;

    char escape = *pattern == '%' && !is_last ? pattern[1] : '\0';
    if (escape == 'b') {
      at = skip_balanced(m, at, pattern + 2);
      pattern += 4;
    } else if (escape == 'f') {
      if (pattern + 2 == m->pattern_end || pattern[2] != '[') {
        luaL_error(m->L, "missing '[' after '%%f' in pattern");
      }
      Atom set = read_atom(m, pattern + 2);
      if (!at_frontier(m, at, set)) return NULL;
      pattern = set.end;
    } else if (escape >= '0' && escape <= '9') {
      at = skip_captured(m, at, escape - '0');
      pattern += 2;
    } else {
      Atom atom = read_atom(m, pattern);
      char repeat = atom.end < m->pattern_end ? *atom.end : '\0';
      bool is_optional = repeat == '*' || repeat == '-' || repeat == '?';
      pattern = atom.end + is_optional;
      if (!atom_matches(m, atom, at)) {
        if (!is_optional) return NULL;
      } else if (repeat == '*' || repeat == '+') {
        return match_longest(m, at + (repeat == '+'), atom);
      } else if (repeat == '-') {
        return match_shortest(m, at, atom);
      } else if (repeat == '?') {
        const char *end = match_rest(m, at + 1, pattern);
        if (end) return end;
      } else {
        at++;
      }
    }
  }
  return at;
}

static const char *match_rest(Matcher *m, const char *at, const char *pattern) {
  if (m->depth++ == MAX_DEPTH) luaL_error(m->L, "pattern too complex");
  add_work(m, 2);
  const char *end = match_items(m, at, pattern);
  m->depth--;
  return end;
}

const char *sandbox_match_at(Matcher *matcher, const char *start) {
  matcher->depth = 0;
  matcher->capture_count = 0;
  return match_rest(matcher, start, matcher->pattern);
}
