// The steps and the time of one unit of work.
//
// A hook counts Lua's instructions, and C and host functions charge for their own work. Steps do
// not bound time, since one instruction can compare two huge strings, so each check also reads the
// clock, and checks come closer together as the largest live block grows. The clock starts at the
// first check: most units end before it and never pay for a reading.
//
// Invariant: a passed limit is recorded here, outside Lua, until the next unit begins. From then on
// the hook raises before every instruction, so no Lua code runs, whoever catches the error.
#include "internal.h"

#include <time.h>

enum {
  LONGEST_INTERVAL = 1000,
  // Between two checks, instructions work through no more than about 2^22 bytes.
  INTERVAL_WORK_CLASS = 22,
};

static void hook(lua_State *L, lua_Debug *activation);

int sandbox_hook_interval(const Sandbox *sandbox) {
  if (!sandbox->live_classes) return LONGEST_INTERVAL;
  int largest = 63 - __builtin_clzll(sandbox->live_classes);
  if (largest >= INTERVAL_WORK_CLASS) return 1;
  int interval = 1 << (INTERVAL_WORK_CLASS - largest);
  return interval < LONGEST_INTERVAL ? interval : LONGEST_INTERVAL;
}

static void set_hook(Sandbox *sandbox, int count) {
  sandbox->hook_count = count;
  lua_sethook(sandbox->L, hook, sandbox->hook_mask, count);
}

// The instructions until the hook is next due.
static int next_hook_count(const Sandbox *sandbox) {
  if (sandbox->used > sandbox->memory_limit) return 1;
  int interval = sandbox_hook_interval(sandbox);
  return sandbox->steps_left < interval ? (int)sandbox->steps_left + 1 : interval;
}

// Brings the next check forward to the next instruction or charge. The allocator may call this.
void sandbox_check_soon(Sandbox *sandbox) {
  sandbox->until_check = 0;
  if (sandbox->L && sandbox->hook_count != 1) set_hook(sandbox, 1);
}

static double seconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double sandbox_seconds_left(lua_State *L) {
  Sandbox *sandbox = sandbox_of(L);
  // The thread's own work, so that a busy or suspended device does not use the limit up.
  double now = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  if (!sandbox->clock_started) {
    sandbox->clock_started = true;
    sandbox->deadline = now + sandbox->time_limit - sandbox->seconds_used;
    sandbox->earliest_end = 0;
  }
  return sandbox->deadline - now;
}

// Reading a thread's time is a system call. It passes no faster than that of the monotonic clock,
// which is quick to read.
static bool has_time_left(lua_State *L) {
  Sandbox *sandbox = sandbox_of(L);
  double now = seconds_on(CLOCK_MONOTONIC);
  if (sandbox->clock_started && now < sandbox->earliest_end) return true;
  double left = sandbox_seconds_left(L);
  sandbox->earliest_end = now + left;
  return left > 0;
}

void sandbox_refund(lua_State *L, double seconds) {
  Sandbox *sandbox = sandbox_of(L);
  if (sandbox->clock_started) sandbox->deadline += seconds;
}

bool sandbox_sync_clock(lua_State *L, double seconds_used) {
  Sandbox *sandbox = sandbox_of(L);
  if (!sandbox->clock_started) sandbox->seconds_used = seconds_used;
  return sandbox->clock_started;
}

void sandbox_begin(lua_State *L, double seconds_used) {
  Sandbox *sandbox = sandbox_of(L);
  if (sandbox->limit) sandbox_collect(L);
  sandbox->limit = SandboxLimitNone;
  sandbox->refused = 0;
  sandbox->steps_left = sandbox->step_limit;
  sandbox->since_depth_check = 0;
  sandbox->stack_doublings = 0;
  sandbox->seconds_used = seconds_used;
  sandbox->clock_started = false;
  int count = seconds_used < sandbox->time_limit ? next_hook_count(sandbox) : 1;
  sandbox->until_check = count;
  set_hook(sandbox, count);
  // With large blocks about, even the first interval can be long.
  if (count < LONGEST_INTERVAL) sandbox_seconds_left(L);
}

void sandbox_stop(lua_State *L, SandboxLimit limit) {
  Sandbox *sandbox = sandbox_of(L);
  if (sandbox->limit) return;
  sandbox->limit = limit;
  if (!sandbox->refused || !sandbox->failure_line) sandbox_record_place(L);
  sandbox_check_soon(sandbox);
}

SandboxLimit sandbox_limit(lua_State *L) { return sandbox_of(L)->limit; }

// [-0, +0, e] Never returns. No Lua code sees the error's value.
int sandbox_raise_limit(lua_State *L, SandboxLimit limit) {
  sandbox_stop(L, limit);
  lua_pushnil(L);
  return lua_error(L);
}

// [-0, +0] Stops the unit if an allocation failed, or if live data passes the limit.
void sandbox_check_memory(lua_State *L) {
  Sandbox *sandbox = sandbox_of(L);
  if (sandbox->limit) return;
  if (!sandbox->refused && sandbox->used > sandbox->memory_limit) sandbox_collect(L);
  if (sandbox->refused || sandbox->used > sandbox->memory_limit) {
    sandbox_stop(L, SandboxLimitMemory);
  }
}

bool sandbox_spend(lua_State *L, int64_t steps) {
  Sandbox *sandbox = sandbox_of(L);
  if (steps > sandbox->steps_left) sandbox_stop(L, SandboxLimitSteps);
  if (sandbox->limit) return false;
  sandbox->steps_left -= steps;
  sandbox->until_check -= steps;
  if (sandbox->until_check > 0) return true;
  sandbox->stack_doublings = 0;
  sandbox_check_memory(L);
  if (!has_time_left(L)) sandbox_stop(L, SandboxLimitTime);
  if (sandbox->limit) return false;
  sandbox->until_check = sandbox_hook_interval(sandbox);
  return true;
}

// [-0, +0] Finding the depth takes a walk of the calls, so it is done only now and then.
static void check_depth(lua_State *L, int instructions) {
  Sandbox *sandbox = sandbox_of(L);
  sandbox->since_depth_check += instructions;
  if (sandbox->since_depth_check < LONGEST_INTERVAL) return;
  sandbox->since_depth_check = 0;
  lua_Debug frame;
  if (lua_getstack(L, SANDBOX_CALL_DEPTH, &frame)) sandbox_stop(L, SandboxLimitCallDepth);
}

// [-0, +0, e]
static void hook(lua_State *L, lua_Debug *activation) {
  Sandbox *sandbox = sandbox_of(L);
  if (activation->event == LUA_HOOKLINE) {
    lua_getinfo(L, "S", activation);
    sandbox->host.visit(sandbox->host.context, activation->source + 1, activation->currentline);
    return;
  }
  int instructions = sandbox->hook_count;
  check_depth(L, instructions);
  sandbox->until_check = 0;
  if (!sandbox_spend(L, instructions)) sandbox_raise_limit(L, sandbox->limit);
  int count = next_hook_count(sandbox);
  if (count != sandbox->hook_count) set_hook(sandbox, count);
}

void sandbox_set_coverage(lua_State *L, bool on) {
  Sandbox *sandbox = sandbox_of(L);
  sandbox->hook_mask = LUA_MASKCOUNT | (on ? LUA_MASKLINE : 0);
  set_hook(sandbox, sandbox->hook_count);
}
