#ifndef SANDBOX_REFUND_H
#define SANDBOX_REFUND_H

#include "sandbox.h"

// [-0, +0] Gives the unit back seconds that the host spent on work with limits of its own.
void sandbox_refund(lua_State *L, double seconds);

#endif
