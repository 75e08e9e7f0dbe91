#include "sandbox.h"

#include <lua.h>
