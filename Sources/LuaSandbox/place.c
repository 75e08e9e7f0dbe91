// Finds files and lines for diagnostics.
//
// Paths come from a chunk's whole name, never from Lua's shortened form. Nothing here allocates or
// raises, so the allocator may ask too.
#include "internal.h"

static const SandboxPlace nowhere = {NULL, 0};

SandboxPlace sandbox_caller_place(lua_State *L, int skip) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "l", &frame);
    if (frame.currentline > 0 && skip-- == 0) {
      lua_getinfo(L, "S", &frame);
      return (SandboxPlace){frame.source + 1, frame.currentline};
    }
  }
  return nowhere;
}

SandboxPlace sandbox_function_place(lua_State *L, int index) {
  if (!lua_isfunction(L, index) || lua_iscfunction(L, index)) return nowhere;
  lua_Debug function;
  lua_pushvalue(L, index);
  lua_getinfo(L, ">S", &function);
  return (SandboxPlace){function.source + 1, function.linedefined};
}

// [-0, +0] Copies the running line's place, since its chunk may be collected once it has failed.
void sandbox_record_place(lua_State *L) {
  Sandbox *sandbox = sandbox_of(L);
  SandboxPlace place = sandbox_caller_place(L, 0);
  sandbox->failure_line = place.line;
  if (!place.path) return;
  size_t length = strnlen(place.path, sizeof sandbox->failure_path - 1);
  memcpy(sandbox->failure_path, place.path, length);
  sandbox->failure_path[length] = '\0';
}

SandboxPlace sandbox_failure_place(lua_State *L) {
  Sandbox *sandbox = sandbox_of(L);
  if (!sandbox->failure_line) return nowhere;
  return (SandboxPlace){sandbox->failure_path, sandbox->failure_line};
}
