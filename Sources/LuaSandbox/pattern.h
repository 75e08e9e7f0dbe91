// A matcher for Lua's patterns that counts its steps. See pattern.c.
#ifndef SANDBOX_PATTERN_H
#define SANDBOX_PATTERN_H

#include "internal.h"

enum { MAX_CAPTURES = 32 };

// In place of a capture's length.
enum { CAPTURE_OPEN = -1, CAPTURE_POSITION = -2 };

typedef struct {
  const char *start;
  ptrdiff_t length;
} Capture;

typedef struct {
  lua_State *L;
  const char *subject, *subject_end, *pattern, *pattern_end;
  size_t work;  // Not yet charged, in bytes looked at.
  int depth;
  int capture_count;
  Capture captures[MAX_CAPTURES];
} Matcher;

// [-0, +0, e] Matches the pattern at `start`, and returns the end of the match or NULL.
const char *sandbox_match_at(Matcher *matcher, const char *start);

#endif
