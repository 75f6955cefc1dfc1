// Compile flags as people write them, cut into one word each. compile/flags.h gives them meaning.
#pragma once

#include "base/text.h"

// Whether its value is another tool's options, as that of -Xptxas is.
bool jb_flag_forwards(const char *word);

// Whether that value is the next word.
bool jb_flag_forwards_next(const char *word);

// Splits a string as a shell would, honouring quotes and keeping $(...) whole.
// -Xptxas "-O1 -v" becomes -Xptxas -O1,-v. Fails on an open quote.
bool jb_flags_split(jb_arena *arena, const char *text, jb_place place, jb_strings *words,
                    jb_error *error);

// Adds one item of a list. "-O3 -lineinfo" and "-std c++17" are two words each, while
// "-I/my files" and "-DT=long long" are one. Refuses flags that the tool itself must choose.
bool jb_flags_add(jb_arena *arena, jb_strings *words, const char *item, jb_place place,
                  jb_error *error);
