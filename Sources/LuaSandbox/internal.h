// What the sandbox's files share. Unlike those in sandbox.h, a function here may raise; its stack
// effect then ends in `e`. Every source includes this first.
#ifndef SANDBOX_INTERNAL_H
#define SANDBOX_INTERNAL_H

#include <locale.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

// A Lua named by SCENE_POLICY_LUA_PACKAGE brings its headers, so its luaconf.h may be changed.
#ifdef SANDBOX_HAS_LUA_HEADERS
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#else
#include "lua_api.h"
#endif

#include "sandbox.h"

#if LUA_VERSION_NUM != 504
#error "Lua 5.4 is required"
#endif

enum {
  BYTES_PER_STEP = 16,
  // Native stack that Lua may use below the outermost call. It leaves room on a thread of 512 KiB
  // for the host's own recursion, and for a second state called from the first.
  NATIVE_STACK = 144 << 10,
  SIZE_CLASSES = 64,
};

// Registry entries that follow those of SandboxTable.
enum {
  SLOT_KEY_LISTS = SandboxTableNotes + 1,  // Table -> its sorted keys, for `next`. Weak keys.
  SLOT_LABELS,                             // Value -> the number that `tostring` shows. Weak keys.
  SLOT_SNAPSHOT,                           // The values that the snapshot refers to.
  SLOT_FUNCTION_METATABLE,
  SLOT_COUNT,
};

typedef struct Snapshot Snapshot;

// What the sandbox knows of one table or function. See tags.c.
typedef struct Tag {
  struct Tag *next;  // In its bucket.
  const void *block;
  uint64_t serial;
  int64_t mark;
  void *attachment;
} Tag;

typedef struct {
  lua_State *L;
  SandboxHost host;

  // The unit of work.
  int64_t steps_left;
  int64_t until_check;  // Charged steps before time and memory are next looked at.
  int hook_count;       // The instructions between two calls of the hook.
  int since_depth_check;
  SandboxLimit limit;
  bool clock_started;
  double seconds_used, deadline;
  double earliest_end;  // By the monotonic clock: the deadline cannot pass before it.
  int64_t step_limit;
  double time_limit;
  int hook_mask;

  // Memory.
  bool enforcing;  // Lua code is running, so an allocation may fail.
  size_t used, memory_limit;
  size_t refused;  // The size of a refused allocation, until a second try succeeds.
  uint64_t serial;
  uint64_t live_classes;  // A bit for each size class with a live block.
  uint32_t class_counts[SIZE_CLASSES];
  bool may_hold_room;  // Whether tables may have grown much since the last restore.
  Tag **buckets;
  size_t bucket_count, tag_count;
  size_t last_large_size;
  int stack_doublings;  // Since the last check.

  // Calls.
  uintptr_t stack_floor;  // Zero outside any call.
  locale_t locale;
  lua_CFunction error, assert;

  // Isolation.
  Snapshot *snapshot;
  bool ran;  // Whether Lua code has run since the last restore.
  bool code_only_reads;  // Whether no instruction can write to what a snapshot records.
  bool wrote;            // Whether a library function may have, since the last restore.
  bool has_key_lists;
  lua_Integer labels;

  int slots[SLOT_COUNT];
  int metatables[SANDBOX_KINDS];
  int failure_line;  // Zero if the place is unknown.
  char failure_path[4096];
} Sandbox;

static inline Sandbox *sandbox_of(lua_State *L) { return *(Sandbox **)lua_getextraspace(L); }

// [-0, +1]
static inline void sandbox_push_slot(lua_State *L, int slot) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, sandbox_of(L)->slots[slot]);
}

// [-1, +0]
static inline void sandbox_set_slot(lua_State *L, int slot) {
  lua_rawseti(L, LUA_REGISTRYINDEX, sandbox_of(L)->slots[slot]);
}

// state.c
void sandbox_push_weak_table(lua_State *L);
void sandbox_set_functions(lua_State *L, const luaL_Reg *functions);
void sandbox_copy_functions(lua_State *L, const char *const *names, lua_CFunction wrapper);

// memory.c
void *sandbox_allocate(void *sandbox, void *block, size_t old_size, size_t size);
void sandbox_make_room(lua_State *L, size_t size);
void sandbox_append(luaL_Buffer *buffer, const char *bytes, size_t length);
void sandbox_append_top(luaL_Buffer *buffer);

// tags.c
void sandbox_add_tag(Sandbox *sandbox, Tag *tag, const void *block);
void sandbox_remove_tag(Sandbox *sandbox, Tag *tag);
uint64_t sandbox_serial(lua_State *L, int index);

// budget.c
void sandbox_check_soon(Sandbox *sandbox);
void sandbox_check_memory(lua_State *L);
int sandbox_hook_interval(const Sandbox *sandbox);
int sandbox_raise_limit(lua_State *L, SandboxLimit limit);

// [-0, +0, e] Counts work that the hook cannot see. Whatever can call back into Lua charges first,
// so this is also where the native stack is guarded.
static inline void sandbox_charge(lua_State *L, int64_t steps) {
  Sandbox *sandbox = sandbox_of(L);
  if ((uintptr_t)__builtin_frame_address(0) < sandbox->stack_floor) {
    sandbox_raise_limit(L, SandboxLimitStack);
  }
  if (steps < sandbox->until_check && steps <= sandbox->steps_left) {
    sandbox->until_check -= steps;
    sandbox->steps_left -= steps;
  } else if (!sandbox_spend(L, steps)) {
    sandbox_raise_limit(L, sandbox->limit);
  }
}

// call.c
int sandbox_pcall(lua_State *L);
int sandbox_xpcall(lua_State *L);

// place.c
void sandbox_record_place(lua_State *L);

// object.c
uint64_t sandbox_object_serial(const SandboxObject *object);

// readonly.c
bool sandbox_push_contents(lua_State *L, int index);
int sandbox_refuse_write(lua_State *L);
void sandbox_explain_absences(lua_State *L, const char *prefix);

// dump.c
typedef void (*CodeReader)(void *context, const unsigned char *instructions, size_t count);
bool sandbox_read_nested_code(lua_State *L, int index, CodeReader read, void *context);

// writes.c
void sandbox_look_for_writes(lua_State *L);

// order.c
int sandbox_next(lua_State *L);
int sandbox_pairs(lua_State *L);
int sandbox_pairs_step(lua_State *L);

// text.c
const char *sandbox_push_text(lua_State *L, int index, size_t *length);
int sandbox_tostring(lua_State *L);
int sandbox_print(lua_State *L);
int sandbox_format(lua_State *L);

// search.c
int sandbox_find(lua_State *L);
int sandbox_match(lua_State *L);
int sandbox_gmatch(lua_State *L);
int sandbox_gmatch_step(lua_State *L);
int sandbox_gsub(lua_State *L);

// tables.c
extern const luaL_Reg sandbox_table_functions[];

// libraries.c
void sandbox_open_libraries(lua_State *L);

// snapshot.c
void sandbox_free_snapshot(Sandbox *sandbox);

#endif
