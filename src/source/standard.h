// Stand-ins for the parts of the C and C++ standard libraries that device code can use.
#pragma once

#include "source/model.h"

// Whether std::NAME has one.
bool jb_standard_has(const char *name);

// The #include lines for the parts of cuda::std that stand in for what the code uses.
const char *jb_standard_includes(const jb_code_base *code);

// The declarations that go below those lines and above the source.
const char *jb_standard_prelude(const jb_code_base *code);

// Every header that jb_standard_includes could name for code with this text.
jb_strings jb_standard_headers_for(jb_arena *arena, const char *text);

// The text of assert.h, which obeys NDEBUG anew each time.
extern const char jb_standard_assert[];
