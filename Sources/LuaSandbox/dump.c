// Reads compiled code: the lines that hold it, for coverage, and its instructions, for writes.c.
//
// Lua's API tells neither of functions that have not been made yet. So this walks what `lua_dump`
// writes, whose layout is the same in every Lua 5.4.
//
// Invariant: every read is bounded, and a dump that is not understood is a failure, not a guess.
#include "internal.h"

#include <stdlib.h>

enum { ABSOLUTE_LINE = -128 };
enum { TAG_INTEGER = 3, TAG_FLOAT = 19, TAG_SHORT_STRING = 4, TAG_LONG_STRING = 20 };

typedef struct {
  unsigned char *bytes;
  size_t length, capacity, offset;
  bool failed;
  // Either may be NULL.
  void (*report)(void *context, int line);
  CodeReader read_nested_code;
  void *context;
} Dump;

static int write_dump(lua_State *L, const void *bytes, size_t length, void *context) {
  (void)L;
  Dump *dump = context;
  if (length > dump->capacity - dump->length) {
    size_t capacity = 2 * (dump->length + length);
    unsigned char *larger = realloc(dump->bytes, capacity);
    if (!larger) return 1;
    dump->bytes = larger;
    dump->capacity = capacity;
  }
  if (length) memcpy(dump->bytes + dump->length, bytes, length);
  dump->length += length;
  return 0;
}

static void skip(Dump *dump, size_t length) {
  if (length > dump->length - dump->offset) dump->failed = true;
  if (!dump->failed) dump->offset += length;
}

static unsigned read_byte(Dump *dump) {
  skip(dump, 1);
  return dump->failed ? 0 : dump->bytes[dump->offset - 1];
}

// Seven bits a byte, the highest first. The last byte has its top bit set.
static size_t read_size(Dump *dump) {
  size_t size = 0;
  while (!dump->failed) {
    unsigned byte = read_byte(dump);
    size = size << 7 | (byte & 0x7F);
    if (byte & 0x80) return size;
  }
  return 0;
}

static void skip_string(Dump *dump) {
  size_t size = read_size(dump);
  if (size) skip(dump, size - 1);
}

static void skip_constants(Dump *dump) {
  for (size_t count = read_size(dump); count && !dump->failed; count--) {
    unsigned tag = read_byte(dump);
    if (tag == TAG_INTEGER) skip(dump, sizeof(lua_Integer));
    if (tag == TAG_FLOAT) skip(dump, sizeof(lua_Number));
    if (tag == TAG_SHORT_STRING || tag == TAG_LONG_STRING) skip_string(dump);
  }
}

// Each instruction has a byte: its distance from the line before, or a mark that its line is in the
// list that follows.
static void read_lines(Dump *dump, int line, bool is_vararg) {
  size_t count = read_size(dump), deltas = dump->offset;
  skip(dump, count);
  size_t absolute_count = read_size(dump);
  for (size_t i = 0; i < count && !dump->failed; i++) {
    int delta = (signed char)dump->bytes[deltas + i];
    if (delta == ABSOLUTE_LINE) {
      if (absolute_count-- == 0 || read_size(dump) != i) dump->failed = true;
      line = (int)read_size(dump);
    } else {
      line += delta;
    }
    // The compiler adds a first instruction for `...`, which no hook sees, and a last `return`,
    // which may be out of reach.
    bool is_added = (i == 0 && is_vararg) || i == count - 1;
    if (!is_added && !dump->failed && dump->report) dump->report(dump->context, line);
  }
  if (absolute_count) dump->failed = true;
}

// The compiler bounds how deeply functions nest.
static void read_function(Dump *dump, bool is_nested) {
  skip_string(dump);  // The chunk's name.
  int first_line = (int)read_size(dump);
  read_size(dump);  // The last line.
  skip(dump, 1);    // The number of parameters.
  bool is_vararg = read_byte(dump);
  skip(dump, 1);  // The frame's size.
  size_t instructions = read_size(dump), code = dump->offset;
  skip(dump, instructions * sizeof(uint32_t));
  if (is_nested && dump->read_nested_code && !dump->failed) {
    dump->read_nested_code(dump->context, dump->bytes + code, instructions);
  }
  skip_constants(dump);
  skip(dump, read_size(dump) * 3);  // Upvalues.
  for (size_t nested = read_size(dump); nested && !dump->failed; nested--) {
    read_function(dump, true);
  }
  read_lines(dump, first_line, is_vararg);
  for (size_t locals = read_size(dump); locals && !dump->failed; locals--) {
    skip_string(dump);
    read_size(dump);
    read_size(dump);
  }
  for (size_t names = read_size(dump); names && !dump->failed; names--) skip_string(dump);
}

static void read_header(Dump *dump) {
  static const unsigned char expected[] = {
      0x1B, 'L',  'u',  'a',  0x54, 0,  // Signature, version and format.
      0x19, 0x93, '\r', '\n', 0x1A, '\n', sizeof(uint32_t), sizeof(lua_Integer), sizeof(lua_Number),
  };
  for (size_t i = 0; i < sizeof expected; i++) {
    if (read_byte(dump) != expected[i]) dump->failed = true;
  }
  skip(dump, sizeof(lua_Integer) + sizeof(lua_Number) + 1);  // Two samples, and an upvalue count.
}

// [-0, +0]
static bool walk(lua_State *L, int index, Dump dump) {
  lua_pushvalue(L, index);
  dump.failed = lua_dump(L, write_dump, &dump, false) != 0;
  lua_pop(L, 1);
  read_header(&dump);
  read_function(&dump, false);
  free(dump.bytes);
  return !dump.failed && dump.offset == dump.length;
}

bool sandbox_lines(lua_State *L, int index, void (*report)(void *context, int line),
                   void *context) {
  return walk(L, index, (Dump){.report = report, .context = context});
}

// [-0, +0] Gives `read` each function that is nested in a Lua function, at any depth. Returns false
// if the compiled form is not understood.
bool sandbox_read_nested_code(lua_State *L, int index, CodeReader read, void *context) {
  return walk(L, index, (Dump){.read_nested_code = read, .context = context});
}
