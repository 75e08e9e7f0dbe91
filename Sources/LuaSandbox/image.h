// A copy of the memory that holds a table's entries or an upvalue's value. See image.c.
#ifndef SANDBOX_IMAGE_H
#define SANDBOX_IMAGE_H

#include "internal.h"

typedef struct {
  const void *start;
  size_t size;
} Span;

// All zeros is an image that matches nothing.
typedef struct {
  Span fields;     // Within the table or upvalue itself.
  Span blocks[2];  // A table's array part and hash part, which `fields` points to.
  char *copy;
} Image;

// [-0, +0] Whether this Lua lays tables out as images assume. If not, none may be taken.
bool sandbox_can_take_images(lua_State *L);
// [-0, +0]
void sandbox_take_table_image(lua_State *L, int table, Image *image);
// [-0, +0] For a Lua function.
void sandbox_take_upvalue_image(lua_State *L, int function, int upvalue, Image *image);
// Whether nothing has changed for certain. The table or function must still be alive.
bool sandbox_image_matches(const Image *image);
// The bytes of room that a table has gained since its image was taken; negative for a loss.
ptrdiff_t sandbox_table_growth(const Image *image);

#endif
