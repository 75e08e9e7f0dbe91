// Tells that a table or an upvalue is unchanged by comparing its bytes with a copy.
//
// Lua reports no writes, and a walk through its API costs about a hundred times as much. This takes
// knowledge of a few private fields, which is checked against the running Lua before use. Nothing
// is ever written through them. The bytes include padding that Lua leaves unset, so a checker for
// uninitialized memory will remark on the comparison.
//
// Invariant: equal bytes mean equal contents, as long as the values are kept alive. Unequal bytes
// mean nothing, and cost only a needless restore.
#include "image.h"

#include <stddef.h>
#include <stdlib.h>

typedef struct {
  void *next;
  unsigned char type, marks, flags, node_size;
  unsigned array_hint;
  struct {
    void *array, *nodes;
    void *last_free;  // NULL when there is no hash part.
    void *metatable;
  } parts;
} TableLayout;

typedef struct {
  void *next;
  unsigned char type, marks;
  void *location;  // Of the value: the field below, once the variable's scope has ended.
  lua_Integer value;
  unsigned char value_type;
} UpvalueLayout;

bool sandbox_can_take_images(lua_State *L) {
  Sandbox *sandbox = sandbox_of(L);
  lua_gc(L, LUA_GCSTOP, 0);
  lua_createtable(L, 4, 0);
  const void *array = sandbox->newest_block;
  lua_createtable(L, 0, 4);
  const void *nodes = sandbox->newest_block;
  lua_gc(L, LUA_GCRESTART, 0);
  lua_pushvalue(L, -2);
  lua_setmetatable(L, -2);
  const TableLayout *list = lua_topointer(L, -2), *map = lua_topointer(L, -1);
  bool is_known = sandbox_block_size(list) >= sizeof *list && list->parts.array == array &&
                  !list->parts.last_free && !list->parts.metatable && !map->parts.array &&
                  map->parts.nodes == nodes && map->parts.last_free && map->parts.metatable == list;
  lua_pop(L, 2);
  return is_known;
}

static Span whole_block(const void *block) {
  return (Span){block, block ? sandbox_block_size(block) : 0};
}

static void find_blocks(const TableLayout *table, Span blocks[2]) {
  blocks[0] = whole_block(table->parts.array);
  blocks[1] = whole_block(table->parts.last_free ? table->parts.nodes : NULL);
}

// If memory runs out, the image matches nothing.
static void copy_spans(Image *image) {
  Span spans[] = {image->fields, image->blocks[0], image->blocks[1]};
  free(image->copy);
  char *next = image->copy = malloc(spans[0].size + spans[1].size + spans[2].size);
  for (int i = 0; i < 3 && next; next += spans[i++].size) {
    if (spans[i].size) memcpy(next, spans[i].start, spans[i].size);
  }
}

void sandbox_take_table_image(lua_State *L, int index, Image *image) {
  const TableLayout *table = lua_topointer(L, index);
  image->fields = (Span){&table->parts, sizeof table->parts};
  find_blocks(table, image->blocks);
  copy_spans(image);
}

void sandbox_take_upvalue_image(lua_State *L, int function, int index, Image *image) {
  const UpvalueLayout *upvalue = lua_upvalueid(L, function, index);
  if (upvalue->location != &upvalue->value) return;
  image->fields = (Span){&upvalue->value, sizeof upvalue->value + sizeof upvalue->value_type};
  copy_spans(image);
}

bool sandbox_image_matches(const Image *image) {
  const char *next = image->copy;
  if (!next || memcmp(next, image->fields.start, image->fields.size) != 0) return false;
  next += image->fields.size;
  // The table still points to the same addresses, so there are blocks there.
  for (int i = 0; i < 2; next += image->blocks[i++].size) {
    Span block = image->blocks[i];
    if (!block.start) continue;
    if (sandbox_block_size(block.start) != block.size) return false;
    if (memcmp(next, block.start, block.size) != 0) return false;
  }
  return true;
}

ptrdiff_t sandbox_table_growth(const Image *image) {
  if (!image->fields.start) return 0;
  Span blocks[2];
  find_blocks((const void *)((const char *)image->fields.start - offsetof(TableLayout, parts)),
              blocks);
  size_t now = blocks[0].size + blocks[1].size;
  size_t before = image->blocks[0].size + image->blocks[1].size;
  return (ptrdiff_t)now - (ptrdiff_t)before;
}
