// Read-only views of tables, and errors for the names that the sandbox leaves out.
//
// A view is an empty table whose protected metatable leads to the contents. `rawget`, `rawset`,
// `next` and `pairs` know views.
//
// Invariant: Lua code never holds the contents, so libraries need no restoring between decisions.
#include "internal.h"

// Its address marks a view's metatable.
static const char contents_key = 0;

// [-0, +1] and true for a view; otherwise [-0, +0].
bool sandbox_push_contents(lua_State *L, int index) {
  if (!lua_getmetatable(L, index)) return false;
  if (lua_rawgetp(L, -1, &contents_key) == LUA_TNIL) {
    lua_pop(L, 2);
    return false;
  }
  lua_remove(L, -2);
  return true;
}

// [-0, +0, e] A `__newindex`. Its upvalue names the value.
int sandbox_refuse_write(lua_State *L) {
  const char *name = lua_tostring(L, lua_upvalueindex(1));
  if (lua_type(L, 2) == LUA_TSTRING && lua_rawlen(L, 2) <= 80) {
    return luaL_error(L, "cannot set `%s`: `%s` is read-only", lua_tostring(L, 2), name);
  }
  return luaL_error(L, "`%s` is read-only", name);
}

// [-all, +results, e] A `__call` that passes the arguments on to its upvalue.
static int call_view(lua_State *L) {
  lua_copy(L, lua_upvalueindex(1), 1);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

// [-0, +1] A `__len`. Its upvalue is the contents.
static int measure_view(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)lua_rawlen(L, lua_upvalueindex(1)));
  return 1;
}

void sandbox_freeze(lua_State *L, const char *name, bool callable) {
  int contents = lua_gettop(L) - callable;
  lua_newtable(L);
  lua_createtable(L, 0, 6);
  if (callable) {
    lua_pushvalue(L, contents + 1);
    lua_pushcclosure(L, call_view, 1);
    lua_setfield(L, -2, "__call");
  }
  lua_pushvalue(L, contents);
  lua_setfield(L, -2, "__index");
  lua_pushvalue(L, contents);
  lua_rawsetp(L, -2, &contents_key);
  lua_pushvalue(L, contents);
  lua_pushcclosure(L, measure_view, 1);
  lua_setfield(L, -2, "__len");
  lua_pushstring(L, name);
  lua_pushcclosure(L, sandbox_refuse_write, 1);
  lua_setfield(L, -2, "__newindex");
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "__metatable");
  lua_setmetatable(L, -2);
  lua_replace(L, contents);
  lua_settop(L, contents);
}

static const struct {
  const char *prefix, *name, *reason;
} absences[] = {
    {"", "io", "a policy cannot read or write files"},
    {"", "os", "a decision may not depend on the clock or the machine"},
    {"", "debug", "it could switch off the limits"},
    {"", "load", "code comes only from files, through `require`"},
    {"", "loadfile", "code comes only from files, through `require`"},
    {"", "dofile", "code comes only from files, through `require`"},
    {"", "package", "`require` reads only Lua files from the policy's folder or below"},
    {"", "coroutine", "a suspended coroutine would carry state from one decision to the next"},
    {"", "collectgarbage", "a decision may not depend on the state of memory"},
    {"", "warn", "`print` is the only output"},
    {"string.", "dump", "code is loaded only as text"},
    {"math.", "random", "the same event must always give the same decision"},
    {"math.", "randomseed", "the same event must always give the same decision"},
};

// [-0, +0, e] An `__index` that is nil for all but the absent names. Its upvalue is their prefix.
static int explain_absence(lua_State *L) {
  if (lua_type(L, 2) != LUA_TSTRING) return 0;
  const char *prefix = lua_tostring(L, lua_upvalueindex(1)), *name = lua_tostring(L, 2);
  for (size_t i = 0; i < sizeof absences / sizeof *absences; i++) {
    if (strcmp(name, absences[i].name) == 0 && strcmp(prefix, absences[i].prefix) == 0) {
      return luaL_error(L, "`%s%s` is not available: %s", prefix, name, absences[i].reason);
    }
  }
  return 0;
}

// [-0, +0] Makes the table on top say why the names that start with `prefix` are absent.
void sandbox_explain_absences(lua_State *L, const char *prefix) {
  lua_createtable(L, 0, 1);
  lua_pushstring(L, prefix);
  lua_pushcclosure(L, explain_absence, 1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}
