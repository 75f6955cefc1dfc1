// Stand-ins for the parts of the C and C++ standard libraries that device code can use.
#pragma once

#include "source/model.h"

// Whether std::NAME has one.
bool jb_standard_has(const char *name);

// The #include lines for the parts of cuda::std that stand in for what the code uses.
const char *jb_standard_includes(const jb_code_base *code);

// The declarations that go below those lines and above the source.
const char *jb_standard_prelude(const jb_code_base *code, bool nvrtc_integers);

// Whether there is a macro of that name. Adds its definition to `text`, unless that is NULL.
bool jb_standard_macro(const char *name, jb_text *text);
bool jb_standard_is_defined_for_nvcc(const char *name, bool has_float_h, bool user_defines);

// What those macros need above them.
extern const char jb_standard_float_of_bits[];

// A library's header that defines int64_t and its kin for NVRTC, with the types that they have
// under nvcc instead; NULL for any other header. The text belongs to `arena`.
const char *jb_standard_retype_integers(jb_arena *arena, const char *name, const char *text);

// Every header that jb_standard_includes could name for code with this text.
jb_strings jb_standard_headers_for(jb_arena *arena, const char *text);

// The text of assert.h, which obeys NDEBUG anew each time.
extern const char jb_standard_assert[];
