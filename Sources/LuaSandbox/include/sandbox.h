// The C side of the Lua boundary.
