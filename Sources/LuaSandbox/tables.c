// The `table` library, with a step charged for each element touched.
//
// Lua's own loops cannot be interrupted, and their length cannot be charged beforehand, since
// `__len` may answer differently the second time. `sort` is a merge sort: it is stable, so equal
// elements come out the same in every run, and it ends whatever the comparison answers.
#include "internal.h"

#include <limits.h>

// [-0, +0, e] Accepts a table, or an object that can be indexed.
static void check_list(lua_State *L, int index) {
  if (lua_type(L, index) == LUA_TUSERDATA && luaL_getmetafield(L, index, "__index") != LUA_TNIL) {
    lua_pop(L, 1);
  } else {
    luaL_checktype(L, index, LUA_TTABLE);
  }
}

// [-0, +0, e] The length of the first argument.
static lua_Integer list_length(lua_State *L) {
  check_list(L, 1);
  sandbox_charge(L, 1);
  return luaL_len(L, 1);
}

// [-0, +0, e] Copies `count` elements of the first argument to `target`, which may be the same
// list.
static void copy_range(lua_State *L, lua_Integer from, lua_Integer count, int target,
                       lua_Integer to) {
  if (count <= 0) return;
  // Refuse a hopeless count at once.
  if (count > sandbox_of(L)->steps_left) sandbox_raise_limit(L, SandboxLimitSteps);
  bool backwards = to > from && to <= from + (count - 1) && lua_rawequal(L, 1, target);
  for (lua_Integer done = 0; done < count; done++) {
    lua_Integer offset = backwards ? count - 1 - done : done;
    sandbox_charge(L, 1);
    lua_geti(L, 1, from + offset);
    lua_seti(L, target, to + offset);
  }
}

// table.insert(list, [position,] value)
static int insert(lua_State *L) {
  sandbox_of(L)->wrote = true;
  lua_Integer end = (lua_Integer)((lua_Unsigned)list_length(L) + 1), position = end;
  if (lua_gettop(L) == 3) {
    position = luaL_checkinteger(L, 2);
    luaL_argcheck(L, position >= 1 && position <= end, 2, "position out of bounds");
    if (position < end) copy_range(L, position, end - position, 1, position + 1);
  } else if (lua_gettop(L) != 2) {
    return luaL_error(L, "wrong number of arguments to 'insert'");
  }
  lua_seti(L, 1, position);
  return 0;
}

// table.remove(list [, position])
static int remove_element(lua_State *L) {
  sandbox_of(L)->wrote = true;
  lua_Integer length = list_length(L), position = luaL_optinteger(L, 2, length);
  luaL_argcheck(L, position == length || (position >= 1 && position - 1 <= length), 2,
                "position out of bounds");
  lua_geti(L, 1, position);
  if (position < length) {
    copy_range(L, position + 1, length - position, 1, position);
    position = length;
  }
  lua_pushnil(L);
  lua_seti(L, 1, position);
  return 1;
}

// table.move(list, first, last, to [, target])
static int move(lua_State *L) {
  sandbox_of(L)->wrote = true;
  lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3);
  lua_Integer to = luaL_checkinteger(L, 4);
  int target = lua_isnoneornil(L, 5) ? 1 : 5;
  check_list(L, 1);
  check_list(L, target);
  if (first <= last) {
    luaL_argcheck(L, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many elements to move");
    lua_Integer count = last - first + 1;
    luaL_argcheck(L, to <= LUA_MAXINTEGER - count + 1, 4, "destination wrap around");
    copy_range(L, first, count, target, to);
  }
  lua_pushvalue(L, target);
  return 1;
}

// table.concat(list [, separator [, first [, last]]])
static int concat(lua_State *L) {
  lua_Integer length = list_length(L);
  size_t separator_length;
  const char *separator = luaL_optlstring(L, 2, "", &separator_length);
  lua_Integer first = luaL_optinteger(L, 3, 1), last = luaL_optinteger(L, 4, length);
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  for (lua_Integer i = first; i <= last; i++) {
    sandbox_charge(L, 1);
    lua_geti(L, 1, i);
    if (!lua_isstring(L, -1)) {
      return luaL_error(L, "invalid value (%s) at index %I in table for 'concat'",
                        luaL_typename(L, -1), i);
    }
    sandbox_append_top(&text);
    if (i == last) break;
    sandbox_append(&text, separator, separator_length);
  }
  luaL_pushresult(&text);
  return 1;
}

// table.unpack(list [, first [, last]])
static int unpack(lua_State *L) {
  lua_Integer first = luaL_optinteger(L, 2, 1);
  lua_Integer last = lua_isnoneornil(L, 3) ? luaL_len(L, 1) : luaL_checkinteger(L, 3);
  if (first > last) return 0;
  lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
  if (span >= INT_MAX / 2 || !lua_checkstack(L, (int)span + 2)) {
    if (sandbox_of(L)->refused) return sandbox_raise_limit(L, SandboxLimitMemory);
    return luaL_error(L, "too many results to unpack");
  }
  for (int i = 0; i <= (int)span; i++) {
    sandbox_charge(L, 1);
    lua_geti(L, 1, first + i);
  }
  return (int)span + 1;
}

// [-0, +0, e] Whether the value on top sorts before the one beneath it.
static bool top_is_less(lua_State *L) {
  sandbox_charge(L, 1);
  if (lua_isnil(L, 2)) return lua_compare(L, -1, -2, LUA_OPLT);
  lua_pushvalue(L, 2);
  lua_pushvalue(L, -2);
  lua_pushvalue(L, -4);
  lua_call(L, 2, 1);
  bool less = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return less;
}

// [-0, +0, e] Merges the runs [left, middle) and [middle, end) of the table at 3 into that at 4.
static void merge(lua_State *L, lua_Integer left, lua_Integer middle, lua_Integer end) {
  lua_Integer right = middle;
  for (lua_Integer out = left; out < end; out++) {
    if (left == middle || right == end) {
      lua_rawgeti(L, 3, left < middle ? left++ : right++);
    } else {
      lua_rawgeti(L, 3, left);
      lua_rawgeti(L, 3, right);
      if (top_is_less(L)) {
        lua_replace(L, -2);
        right++;
      } else {
        lua_pop(L, 1);
        left++;
      }
    }
    lua_rawseti(L, 4, out);
  }
}

// table.sort(list [, less])
static int sort(lua_State *L) {
  sandbox_of(L)->wrote = true;
  lua_Integer count = list_length(L);
  if (count < 2) return 0;
  if (!lua_isnoneornil(L, 2)) luaL_checktype(L, 2, LUA_TFUNCTION);
  sandbox_charge(L, count);
  luaL_argcheck(L, count < INT_MAX, 1, "array too big");
  lua_settop(L, 2);
  lua_createtable(L, (int)count, 0);
  lua_createtable(L, (int)count, 0);
  copy_range(L, 1, count, 3, 1);
  lua_Integer end = count + 1;
  for (lua_Integer run = 1; run < count; run *= 2) {
    for (lua_Integer left = 1; left + run < end; left += 2 * run) {
      merge(L, left, left + run, left + 2 * run < end ? left + 2 * run : end);
    }
    lua_Integer unpaired = count % (2 * run);
    if (unpaired <= run) merge(L, end - unpaired, end, end);
    lua_insert(L, 3);
  }
  for (lua_Integer i = 1; i <= count; i++) {
    sandbox_charge(L, 1);
    lua_rawgeti(L, 3, i);
    lua_seti(L, 1, i);
  }
  return 0;
}

const luaL_Reg sandbox_table_functions[] = {
    {"concat", concat}, {"insert", insert}, {"move", move}, {"remove", remove_element},
    {"sort", sort},     {"unpack", unpack}, {NULL, NULL},
};
