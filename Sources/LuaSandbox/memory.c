// The allocator: it counts bytes, tags tables and functions, and notes the large blocks.
//
// Only live data counts against the limit, and an allocator cannot collect garbage. So passing the
// limit merely brings the hook forward to the next instruction, where garbage is collected and the
// limit judged. Within one instruction, the allocator refuses at twice the limit.
//
// Invariant: nothing is refused unless `enforcing` is set, which it never is under a host frame.
#include "internal.h"

#include <stdlib.h>

// Precedes each block. Its size keeps malloc's alignment.
typedef struct {
  _Alignas(16) Tag *tag;  // Follows the block of a table or a function. NULL for any other.
  unsigned size_class;    // Zero for a small block.
} Header;

enum {
  LARGE_STRING = 4 << 10,
  LARGE_BLOCK = 16 << 10,
  // One instruction can copy a whole stack, but that is about 2^6 times as fast, byte for byte, as
  // comparing strings full of NULs.
  BLOCK_DISCOUNT = 6,
  MOST_STACK_DOUBLINGS = 2,
  MOST_SPARE_STACK = 256,
};

// The base 2 logarithm of the work that one instruction can do on such a block.
static unsigned size_class(size_t size, bool is_string) {
  if (size < (is_string ? LARGE_STRING : LARGE_BLOCK)) return 0;
  return 63 - (unsigned)__builtin_clzll(size) - (is_string ? 0 : BLOCK_DISCOUNT);
}

static void count_in(Sandbox *sandbox, uint64_t class) {
  if (sandbox->class_counts[class]++ > 0) return;
  sandbox->live_classes |= (uint64_t)1 << class;
  if (sandbox_hook_interval(sandbox) < sandbox->hook_count) sandbox_check_soon(sandbox);
}

static void count_out(Sandbox *sandbox, uint64_t class) {
  if (class && --sandbox->class_counts[class] == 0) {
    sandbox->live_classes &= ~((uint64_t)1 << class);
  }
}

// Lua may collect garbage and try again, so the refusal is judged later, by the hook.
static void *refuse(Sandbox *sandbox, size_t size, bool stack_is_intact) {
  if (!sandbox->enforcing) return NULL;
  // Lua calls no message handler for a failed allocation, so this is the last sight of the line.
  if (stack_is_intact && !sandbox->limit) sandbox_record_place(sandbox->L);
  sandbox->refused = size;
  sandbox_check_soon(sandbox);
  return NULL;
}

// A `__call` that leads back to its own table makes Lua shift the arguments up for ever, in
// quadratic time and with no instruction for the hook to see. It shows only here, as a stack that
// doubles again and again between two checks. A stack is known by its spare slots, which are not
// doubled.
static bool is_runaway_stack(Sandbox *sandbox, size_t size) {
  size_t doubled = 2 * sandbox->last_large_size;
  sandbox->last_large_size = size;
  if (size < doubled && size + MOST_SPARE_STACK >= doubled) {
    sandbox->stack_doublings++;
    sandbox_check_soon(sandbox);
  }
  return sandbox->stack_doublings > MOST_STACK_DOUBLINGS;
}

static void free_block(Sandbox *sandbox, Header *header, size_t size) {
  if (header->tag) sandbox_remove_tag(sandbox, header->tag);
  count_out(sandbox, header->size_class);
  sandbox->used -= size;
  free(header);
}

// For a new block, Lua passes the type of the value in `old_size`.
void *sandbox_allocate(void *context, void *block, size_t old_size, size_t size) {
  Sandbox *sandbox = context;
  Header *header = block ? (Header *)block - 1 : NULL;
  if (size == 0) {
    if (header) free_block(sandbox, header, old_size);
    return NULL;
  }
  bool is_string = !block && old_size == LUA_TSTRING;
  bool needs_tag = !block && (old_size == LUA_TTABLE || old_size == LUA_TFUNCTION);
  if (!block) old_size = 0;
  unsigned old_class = header ? header->size_class : 0;

  if (size > SIZE_MAX / 2) return refuse(sandbox, size, !block);
  bool is_large_growth = size >= LARGE_BLOCK && size > old_size && !is_string;
  if (is_large_growth && sandbox->enforcing && is_runaway_stack(sandbox, size)) {
    refuse(sandbox, size, !block);
    if (!sandbox->limit) sandbox->limit = SandboxLimitStack;
    return NULL;
  }
  size_t used = sandbox->used - old_size + size;
  if (used > sandbox->memory_limit && size > old_size) {
    if (sandbox->enforcing && used > 2 * sandbox->memory_limit) {
      return refuse(sandbox, size, !block);
    }
    sandbox_check_soon(sandbox);
  }
  size_t padded = (size + _Alignof(Tag) - 1) / _Alignof(Tag) * _Alignof(Tag);
  size_t whole = sizeof *header + (needs_tag ? padded + sizeof(Tag) : size);
  // realloc would do for a new block too, but is slower.
  header = header ? realloc(header, whole) : malloc(whole);
  if (!header) return refuse(sandbox, size, !block);
  if (sandbox->refused == size) sandbox->refused = 0;
  if (is_large_growth || used > sandbox->memory_limit / 2) sandbox->may_hold_room = true;
  sandbox->used = used;
  sandbox->serial++;
  *header = (Header){NULL, size_class(size, is_string)};
  if (needs_tag) {
    header->tag = (Tag *)((char *)(header + 1) + padded);
    sandbox_add_tag(sandbox, header->tag, header + 1);
  }
  count_out(sandbox, old_class);
  if (header->size_class) count_in(sandbox, header->size_class);
  return header + 1;
}

size_t sandbox_memory_used(lua_State *L) { return sandbox_of(L)->used; }

void sandbox_collect(lua_State *L) { lua_gc(L, LUA_GCCOLLECT, 0); }

// [-0, +0, e] Makes sure that `size` more bytes fit. Lua's buffers go to the allocator directly,
// without the collection that Lua tries before it gives up.
void sandbox_make_room(lua_State *L, size_t size) {
  Sandbox *sandbox = sandbox_of(L);
  if (size <= sandbox->memory_limit) {
    if (sandbox->used + size > sandbox->memory_limit) sandbox_collect(L);
    if (sandbox->used + size <= sandbox->memory_limit) return;
  }
  sandbox_raise_limit(L, SandboxLimitMemory);
}

// [-0, +0, e]
static void prepare_append(luaL_Buffer *buffer, size_t length) {
  if (length >= BYTES_PER_STEP) sandbox_charge(buffer->L, (int64_t)(length / BYTES_PER_STEP));
  if (length > buffer->size - buffer->n) sandbox_make_room(buffer->L, length);
}

// [-0, +0, e] luaL_addlstring, charged by size.
void sandbox_append(luaL_Buffer *buffer, const char *bytes, size_t length) {
  prepare_append(buffer, length);
  luaL_addlstring(buffer, bytes, length);
}

// [-1, +0, e] luaL_addvalue, charged by size.
void sandbox_append_top(luaL_Buffer *buffer) {
  size_t length;
  lua_tolstring(buffer->L, -1, &length);
  prepare_append(buffer, length);
  luaL_addvalue(buffer);
}
