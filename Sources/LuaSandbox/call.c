// Every crossing between the host and Lua, and every place where an error is caught.
//
// The host enters Lua only through a protected call, and Lua enters the host only through the
// trampoline, which raises for it once its frames are gone. Lua runs in the "C" locale.
//
// Invariant: whatever catches an error looks at the recorded limit afterwards, and passes it on.
#define _GNU_SOURCE  // For memmem.
#include "internal.h"

#include <stdio.h>

enum { HOST_CALL_STEPS = 4, SOURCE_PIECE = 4 << 10 };

// What a call into Lua changes, to be put back when it ends.
typedef struct {
  uintptr_t stack_floor;
  locale_t locale;
} SavedContext;

static inline SavedContext enter(Sandbox *sandbox) {
  SavedContext saved = {sandbox->stack_floor, uselocale(sandbox->locale)};
  if (!saved.stack_floor) {
    sandbox->stack_floor = (uintptr_t)__builtin_frame_address(0) - NATIVE_STACK;
  }
  if (!sandbox->limit) sandbox->failure_line = 0;
  sandbox->enforcing = true;
  sandbox->ran = true;
  return saved;
}

// [-0, +0] Records the limits that Lua reports only through a status.
static inline void note_status(lua_State *L, int status) {
  Sandbox *sandbox = sandbox_of(L);
  if (status == LUA_ERRERR) sandbox_stop(L, SandboxLimitStack);
  if (sandbox->refused || sandbox->used > sandbox->memory_limit) sandbox_check_memory(L);
}

static inline bool leave(lua_State *L, SavedContext saved, int status) {
  Sandbox *sandbox = sandbox_of(L);
  sandbox->enforcing = false;
  sandbox->ran = true;  // Again, in case a host function restored meanwhile.
  sandbox->stack_floor = saved.stack_floor;
  uselocale(saved.locale);
  note_status(L, status);
  return status == LUA_OK && !sandbox->limit;
}

// [-0, +results, e] The upvalue holds the host's function.
static int trampoline(lua_State *L) {
  Sandbox *sandbox = sandbox_of(L);
  sandbox_charge(L, HOST_CALL_STEPS);
  void **function = lua_touserdata(L, lua_upvalueindex(1));
  sandbox->enforcing = false;
  int results = sandbox->host.call(sandbox->host.context, *function);
  sandbox->enforcing = true;
  if (sandbox->limit) {
    lua_settop(L, 0);
    return sandbox_raise_limit(L, sandbox->limit);
  }
  return results == SANDBOX_RAISE ? lua_error(L) : results;
}

// [-0, +0] The finalizer of a host function.
static int release_function(lua_State *L) {
  sandbox_of(L)->host.release(*(void **)lua_touserdata(L, 1));
  return 0;
}

void sandbox_push_function(lua_State *L, void *function) {
  *(void **)lua_newuserdatauv(L, sizeof function, 0) = function;
  sandbox_push_slot(L, SLOT_FUNCTION_METATABLE);
  lua_pushcfunction(L, release_function);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_pushcclosure(L, trampoline, 1);
}

// [-0, +0] Skips the "path:line: " that Lua put before a message, if it did. Seen from a message
// handler, that is the place of the function that raised the error, or of its caller.
static const char *skip_place(lua_State *L, const char *message) {
  lua_Debug frame;
  for (int level = 1; level <= 2 && lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sl", &frame);
    char place[LUA_IDSIZE + 16];
    int length = snprintf(place, sizeof place, "%s:%d: ", frame.short_src, frame.currentline);
    if (strncmp(message, place, (size_t)length) == 0) return message + length;
  }
  return message;
}

// [-0, +0] Lua reports an overflow as an ordinary error, known only by its words. They must open
// the message, since other errors quote the user's keys and names further on.
static bool says_overflow(lua_State *L, int index) {
  static const char with_reason[] = "stack overflow (";
  if (lua_type(L, index) != LUA_TSTRING) return false;
  const char *words = skip_place(L, lua_tostring(L, index));
  return strcmp(words, "stack overflow") == 0 || strcmp(words, "C stack overflow") == 0 ||
         strncmp(words, with_reason, sizeof with_reason - 1) == 0;
}

// [-0, +0] A message handler that keeps the error, and records an overflow as a limit.
static int watch_error(lua_State *L) {
  Sandbox *sandbox = sandbox_of(L);
  lua_Debug frame;
  if (sandbox->limit || !says_overflow(L, 1) || !lua_getstack(L, 1, &frame)) return 1;
  lua_getinfo(L, "f", &frame);
  lua_CFunction raiser = lua_tocfunction(L, -1);
  lua_pop(L, 1);
  bool is_users_text = raiser == sandbox->error || raiser == sandbox->assert;
  if (!is_users_text && raiser != trampoline) sandbox_stop(L, SandboxLimitStack);
  return 1;
}

// [-0, +1, e] The message handler of the host's calls: records the place, and makes the error text.
static int describe_error(lua_State *L) {
  watch_error(L);
  if (sandbox_of(L)->limit) return 1;
  if (luaL_getmetafield(L, 1, "__tostring") != LUA_TNIL || lua_isstring(L, 1)) {
    sandbox_push_text(L, 1, NULL);
  } else if (lua_istable(L, 1)) {
    lua_pushliteral(L, "message");
    if (lua_rawget(L, 1) != LUA_TSTRING) lua_pushliteral(L, "an error was raised with a table");
  } else if (lua_isnil(L, 1)) {
    lua_pushliteral(L, "an error was raised with no message");
  } else if (lua_isboolean(L, 1)) {
    lua_pushfstring(L, "an error was raised with `%s`", lua_toboolean(L, 1) ? "true" : "false");
  } else {
    lua_pushfstring(L, "an error was raised with a %s", luaL_typename(L, 1));
  }
  sandbox_record_place(L);
  return 1;
}

bool sandbox_call(lua_State *L, int arguments, int results) {
  Sandbox *sandbox = sandbox_of(L);
  int base = lua_gettop(L) - arguments;
  // Room for the handler, and for the host to work with the results.
  if (!lua_checkstack(L, LUA_MINSTACK + (results > 0 ? results : 0))) {
    sandbox_stop(L, SandboxLimitStack);
  }
  int status = LUA_OK;
  if (!sandbox->limit) {
    lua_pushcfunction(L, describe_error);
    lua_insert(L, base);
    SavedContext saved = enter(sandbox);
    status = lua_pcall(L, arguments, results, base);
    lua_remove(L, base);
    if (leave(L, saved, status)) {
      if (results != LUA_MULTRET || lua_checkstack(L, LUA_MINSTACK)) return true;
      sandbox_stop(L, SandboxLimitStack);
    }
  }
  if (status == LUA_OK) lua_settop(L, base);
  return false;
}

typedef struct {
  const char *text;
  size_t length;
} Source;

// [-0, +0] No hook runs in the compiler, so it gets its text in pieces, and none after a limit.
static const char *read_source(lua_State *L, void *context, size_t *length) {
  Source *source = context;
  sandbox_of(L)->until_check = 0;
  if (!sandbox_spend(L, 0)) source->length = 0;
  *length = source->length < SOURCE_PIECE ? source->length : SOURCE_PIECE;
  const char *piece = source->text;
  if (*length == 0) return NULL;
  source->text += *length;
  source->length -= *length;
  return piece;
}

bool sandbox_load(lua_State *L, const char *text, size_t length, const char *name) {
  Source source = {text, length};
  SavedContext saved = enter(sandbox_of(L));
  int status = lua_load(L, read_source, &source, name, "t");
  if (status == LUA_ERRRUN && says_overflow(L, -1)) sandbox_stop(L, SandboxLimitStack);
  // Only functions are looked at, and text without that word defines none.
  if (status == LUA_OK && memmem(text, length, "function", 8)) sandbox_look_for_writes(L);
  return leave(L, saved, status);
}

// [-all, +results, e] Calls the value at 2 under the message handler at 1, for `pcall` and
// `xpcall`.
static int call_protected(lua_State *L) {
  sandbox_charge(L, 1);
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 1);
  note_status(L, status);
  if (sandbox_of(L)->limit) {
    lua_settop(L, 0);
    return sandbox_raise_limit(L, sandbox_of(L)->limit);
  }
  luaL_checkstack(L, 1, "too many results");
  lua_pushboolean(L, status == LUA_OK);
  lua_replace(L, 1);
  return lua_gettop(L);
}

// pcall(f, ...)
int sandbox_pcall(lua_State *L) {
  luaL_checkany(L, 1);
  lua_pushcfunction(L, watch_error);
  lua_insert(L, 1);
  return call_protected(L);
}

// [-1, +1, e] Runs the user's handler, its upvalue, but never for a limit: an error that the hook
// raises reaches its handler with hooks off.
static int guard_handler(lua_State *L) {
  watch_error(L);
  if (sandbox_of(L)->limit) return 1;
  sandbox_charge(L, 1);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_call(L, 1, 1);
  return 1;
}

// xpcall(f, handler, ...)
int sandbox_xpcall(lua_State *L) {
  luaL_checktype(L, 2, LUA_TFUNCTION);
  lua_pushvalue(L, 2);
  lua_pushcclosure(L, guard_handler, 1);
  lua_insert(L, 1);
  lua_remove(L, 3);
  return call_protected(L);
}
