// Time that a unit should not pay for: a test waits while the policy under test decides.
#include "internal.h"
#include "sandbox_refund.h"

void sandbox_refund(lua_State *L, double seconds) {
  Sandbox *sandbox = sandbox_of(L);
  if (sandbox->clock_started) sandbox->deadline += seconds;
}
