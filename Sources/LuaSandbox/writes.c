// Tells when Lua code cannot have written to a snapshot, so that a restore need compare nothing.
//
// Most policies' functions only read their tables, and fill new ones such as `keep { id = id }`.
// That is found from the instructions as each chunk is compiled. The library's functions that write
// say so when they run.
//
// Invariant: in doubt, code may write. That costs only the comparison.
#include "internal.h"

#include <stdlib.h>

// By their numbers in Lua's lopcodes.h.
enum {
  OP_SETUPVAL = 10,
  OP_SETTABUP = 15,
  OP_SETTABLE,
  OP_SETI,
  OP_SETFIELD,
  OP_NEWTABLE,
  OP_MMBIN = 46,
  OP_MMBINK = 48,
  OP_JMP = 56,
  OP_TEST = 66,
  OP_FORLOOP = 73,
  OP_TFORLOOP = 77,
  OP_SETLIST,
  OP_EXTRAARG = 82,
};

enum { REGISTERS = 256, JUMP_BIAS = (1 << 24) - 1 };

// The registers that hold a table made in this call, whichever way the code came here. They rise
// from first to last, and so do the places where their tables were made.
typedef struct {
  struct {
    unsigned index;
    ptrdiff_t made_at;
  } registers[REGISTERS];
  int count;
} NewTables;

static uint32_t instruction_at(const unsigned char *code, ptrdiff_t place) {
  uint32_t instruction;
  memcpy(&instruction, code + (size_t)place * sizeof instruction, sizeof instruction);
  return instruction;
}

// For each instruction, the earliest from which a jump leads to it: itself if none does, and zero
// if a later one does. Returns false for a jump out of the code.
static bool find_jumps(const unsigned char *code, ptrdiff_t count, ptrdiff_t *sources) {
  for (ptrdiff_t place = 0; place < count; place++) sources[place] = place;
  for (ptrdiff_t place = 0; place < count; place++) {
    uint32_t instruction = instruction_at(code, place);
    unsigned operation = instruction & 0x7F;
    ptrdiff_t target = place + 1;
    if (operation == OP_JMP) target += (ptrdiff_t)(instruction >> 7) - JUMP_BIAS;
    if (target == place + 1) continue;
    if (target < 0 || target >= count) return false;
    ptrdiff_t source = target > place ? place : 0;
    if (source < sources[target]) sources[target] = source;
  }
  return true;
}

static bool holds_new_table(const NewTables *tables, unsigned index) {
  for (int i = 0; i < tables->count; i++) {
    if (tables->registers[i].index == index) return true;
  }
  return false;
}

// Follows one instruction. Returns false if it may write to an older table or to an upvalue.
static bool follow(NewTables *tables, uint32_t instruction, ptrdiff_t place) {
  unsigned operation = instruction & 0x7F, index = instruction >> 7 & 0xFF;
  if (operation == OP_SETUPVAL || operation == OP_SETTABUP || operation > OP_EXTRAARG) return false;
  if (operation >= OP_SETTABLE && operation <= OP_SETFIELD) return holds_new_table(tables, index);
  // Only a constructor has OP_SETLIST. The others here change no register of their own.
  if (operation == OP_SETLIST || operation == OP_EXTRAARG ||
      (operation >= OP_JMP && operation <= OP_TEST) ||
      (operation >= OP_MMBIN && operation <= OP_MMBINK)) {
    return true;
  }
  // A `for` loop's jumps lead only to just after one of its own instructions, or to one of them.
  if (operation >= OP_FORLOOP && operation <= OP_TFORLOOP) tables->count = 0;
  // No instruction changes a register below its first.
  while (tables->count && tables->registers[tables->count - 1].index >= index) tables->count--;
  if (operation == OP_NEWTABLE) {
    tables->registers[tables->count].index = index;
    tables->registers[tables->count++].made_at = place;
  }
  return true;
}

static void read_code(void *may_write, const unsigned char *code, size_t size) {
  if (*(bool *)may_write) return;
  ptrdiff_t count = (ptrdiff_t)size, *sources = malloc((size + 1) * sizeof *sources);
  bool is_harmless = sources && find_jumps(code, count, sources);
  NewTables tables;
  tables.count = 0;
  for (ptrdiff_t place = 0; is_harmless && place < count; place++) {
    // A jump to here may have passed over the making of a table.
    while (tables.count && tables.registers[tables.count - 1].made_at >= sources[place]) {
      tables.count--;
    }
    is_harmless = follow(&tables, instruction_at(code, place), place);
  }
  free(sources);
  *(bool *)may_write = !is_harmless;
}

void sandbox_expect_no_writes(lua_State *L) { sandbox_of(L)->code_only_reads = true; }

bool sandbox_code_only_reads(lua_State *L) { return sandbox_of(L)->code_only_reads; }

// [-0, +0] Looks at the functions in the chunk on top. The chunk itself runs before any snapshot.
void sandbox_look_for_writes(lua_State *L) {
  Sandbox *sandbox = sandbox_of(L);
  if (!sandbox->code_only_reads) return;
  bool may_write = false;
  sandbox->code_only_reads = sandbox_read_nested_code(L, -1, read_code, &may_write) && !may_write;
}
