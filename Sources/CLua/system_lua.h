// Lua's own headers. Only LuaSandbox includes them: Swift must not see calls that can raise.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
