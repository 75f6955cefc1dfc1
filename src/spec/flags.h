// Compile flags as people write them, cut into one word each. compile/flags.h gives them meaning.
#pragma once

#include "base/text.h"

// Splits a string as a shell would, honouring quotes and keeping $(...) whole.
// Fails on an open quote.
bool jb_flags_split(jb_arena *arena, const char *text, jb_place place, jb_strings *words,
                    jb_error *error);

// Adds one item of a list. "-O3 -lineinfo" and "-std c++17" are two words each, while
// "-I/my files" and "-DT=long long" are one. Refuses flags that the tool itself must choose.
bool jb_flags_add(jb_arena *arena, jb_strings *words, const char *item, jb_place place,
                  jb_error *error);
