// The allocator: it counts bytes, numbers blocks as they are made, and notes the large ones.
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
  uint64_t serial;
  uint64_t size : 55;
  uint64_t owns_word : 1;   // For a table: whether its word is a value to release.
  uint64_t size_class : 8;  // Zero for a small block.
} Header;

// Follows each table in its block, where Lua cannot see it. It mostly fits the room that rounding
// leaves.
typedef union {
  int64_t mark;
  void *attachment;
} TableWord;

enum {
  LARGE_STRING = 4 << 10,
  LARGE_BLOCK = 16 << 10,
  // One instruction can copy a whole stack, but that is about 2^6 times as fast, byte for byte, as
  // comparing strings full of NULs.
  BLOCK_DISCOUNT = 6,
  MOST_STACK_DOUBLINGS = 2,
  MOST_SPARE_STACK = 256,
  BIN_WIDTH = 16,
};

// Lua frees small blocks by the hundred and soon asks for them again, which overflows malloc's own
// caches, so some are kept. AddressSanitizer must see every block freed.
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if __has_feature(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
enum { MOST_SPARE_BYTES = 0 };
#else
enum { MOST_SPARE_BYTES = 384 << 10 };
#endif

// Zero for a block that is never kept.
static size_t bin_of(size_t size) {
  size_t bin = (size + BIN_WIDTH - 1) / BIN_WIDTH;
  return MOST_SPARE_BYTES > 0 && bin < SPARE_BINS ? bin : 0;
}

static Header *take_spare(Sandbox *sandbox, size_t bin) {
  void *spare = sandbox->spares[bin];
  memcpy(&sandbox->spares[bin], spare, sizeof spare);
  sandbox->spare_bytes -= bin * BIN_WIDTH;
  return spare;
}

// `header` is NULL for a new block.
static Header *resize(Sandbox *sandbox, Header *header, size_t size) {
  size_t bin = bin_of(size), whole = sizeof *header + (bin ? bin * BIN_WIDTH : size);
  if (header) return realloc(header, whole);
  return sandbox->spares[bin] ? take_spare(sandbox, bin) : malloc(whole);
}

static void release(Sandbox *sandbox, Header *header) {
  size_t bin = bin_of(header->size);
  if (!bin || sandbox->spare_bytes >= MOST_SPARE_BYTES) {
    free(header);
    return;
  }
  memcpy(header, &sandbox->spares[bin], sizeof(void *));
  sandbox->spares[bin] = header;
  sandbox->spare_bytes += bin * BIN_WIDTH;
}

void sandbox_free_spares(Sandbox *sandbox) {
  for (size_t bin = 1; bin < SPARE_BINS; bin++) {
    while (sandbox->spares[bin]) free(take_spare(sandbox, bin));
  }
}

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

static TableWord *word_of(Header *table) {
  return (TableWord *)((char *)(table + 1) + table->size);
}

static void clear_word(Sandbox *sandbox, Header *table) {
  if (table->owns_word) sandbox->host.release(word_of(table)->attachment);
  table->owns_word = false;
  word_of(table)->mark = 0;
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
  if (header->owns_word) clear_word(sandbox, header);
  count_out(sandbox, header->size_class);
  sandbox->used -= size;
  release(sandbox, header);
}

static void *start_block(Sandbox *sandbox, Header *header, size_t size, unsigned class,
                         bool is_table) {
  *header = (Header){++sandbox->serial, size, false, class};
  if (is_table) word_of(header)->mark = 0;
  sandbox->newest_block = header + 1;
  return header + 1;
}

__attribute__((noinline)) static void *allocate_checked(Sandbox *sandbox, void *block,
                                                        size_t old_size, size_t size) {
  Header *header = block ? (Header *)block - 1 : NULL;
  bool is_string = !block && old_size == LUA_TSTRING;
  bool is_table = !block && old_size == LUA_TTABLE;
  if (!block) old_size = 0;
  uint64_t old_class = header ? header->size_class : 0;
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
  header = resize(sandbox, header, size + (is_table ? sizeof(TableWord) : 0));
  if (!header) return refuse(sandbox, size, !block);

  if (sandbox->refused == size) sandbox->refused = 0;
  sandbox->used = used;
  unsigned class = size_class(size, is_string);
  count_out(sandbox, old_class);
  void *started = start_block(sandbox, header, size, class, is_table);
  if (class) count_in(sandbox, class);
  return started;
}

// For a new block, Lua passes the type of the value in `old_size`.
void *sandbox_allocate(void *context, void *block, size_t old_size, size_t size) {
  Sandbox *sandbox = context;
  if (size == 0) {
    if (block) free_block(sandbox, (Header *)block - 1, old_size);
    return NULL;
  }
  // Nearly every block is new and small, is within the limit, and can be a spare one.
  bool is_table = old_size == LUA_TTABLE;
  size_t extra = is_table ? sizeof(TableWord) : 0;
  size_t bin = block || size >= LARGE_STRING ? 0 : bin_of(size + extra);
  if (!sandbox->spares[bin] || sandbox->used + size > sandbox->memory_limit || sandbox->refused) {
    return allocate_checked(sandbox, block, old_size, size);
  }
  sandbox->used += size;
  return start_block(sandbox, take_spare(sandbox, bin), size, 0, is_table);
}

static Header *table_header(lua_State *L, int table) {
  return (Header *)lua_topointer(L, table) - 1;
}

void sandbox_set_mark(lua_State *L, int table, int64_t mark) {
  Header *header = table_header(L, table);
  clear_word(sandbox_of(L), header);
  word_of(header)->mark = mark;
}

int64_t sandbox_mark(lua_State *L, int table) {
  Header *header = table_header(L, table);
  return header->owns_word ? 0 : word_of(header)->mark;
}

void sandbox_attach(lua_State *L, int table, void *attachment) {
  Header *header = table_header(L, table);
  clear_word(sandbox_of(L), header);
  word_of(header)->attachment = attachment;
  header->owns_word = true;
}

void *sandbox_attachment(lua_State *L, int table) {
  Header *header = table_header(L, table);
  return header->owns_word ? word_of(header)->attachment : NULL;
}

size_t sandbox_block_size(const void *block) { return ((const Header *)block - 1)->size; }

// [-0, +0] A number that orders tables and functions by when they were made.
uint64_t sandbox_serial(lua_State *L, int index) {
  if (lua_iscfunction(L, index)) {
    // Without upvalues it is a bare address, such as the iterator of `ipairs`, and has no block.
    if (!lua_getupvalue(L, index, 1)) return (uintptr_t)lua_topointer(L, index) | 1ULL << 63;
    lua_pop(L, 1);
  } else if (!lua_istable(L, index) && !lua_isfunction(L, index)) {
    return 0;
  }
  return ((const Header *)lua_topointer(L, index) - 1)->serial;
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
