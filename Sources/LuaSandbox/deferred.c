// Tables whose entries the host makes only when Lua code looks for them.
//
// Such a table is empty, and its metatable holds the function that fills it and replaces that
// metatable. Its `__index` and `__newindex` are the host's too.
//
// Invariant: whatever reads or writes a table past its metamethods calls `sandbox_fill` first, so
// Lua code cannot tell it from a table that was always full.
#include "internal.h"

// Its address is the function's key in the metatable.
static const char filler_key = 0;

void sandbox_set_filler(lua_State *L) { lua_rawsetp(L, -2, &filler_key); }

// [-0, +1] and true for a deferred table; otherwise [-0, +0].
static bool push_filler(lua_State *L, int index) {
  if (!lua_istable(L, index) || !sandbox_attachment(L, index) || !lua_getmetatable(L, index)) {
    return false;
  }
  if (lua_rawgetp(L, -1, &filler_key) == LUA_TNIL) {
    lua_pop(L, 2);
    return false;
  }
  lua_remove(L, -2);
  return true;
}

bool sandbox_is_deferred(lua_State *L, int index) {
  if (!push_filler(L, index)) return false;
  lua_pop(L, 1);
  return true;
}

// [-0, +0, e] Fills the first argument if it is a deferred table.
void sandbox_fill(lua_State *L) {
  if (!push_filler(L, 1)) return;
  lua_pushvalue(L, 1);
  lua_call(L, 1, 0);
}
