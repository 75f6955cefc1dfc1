// The instructions in a listing from jb_sass_normalise or jb_ptx_normalise. Results belong to the
// arena given.
#pragma once

#include "base/value.h"

// R12 becomes R, %f3 becomes %f, and the slots of globals' addresses lose their offsets, so that
// only changes in what is done stand out.
const char *jb_without_register_numbers(jb_arena *arena, const char *listing);

// How often each opcode occurs, the commonest first: "FFMA", or in PTX "ld.global" and "fma.f32".
jb_settings jb_count_opcodes(jb_arena *arena, const char *listing);

// The most bytes that one thread loads from global memory at once, or stores there; at least 4.
int jb_widest_access(const char *listing, bool stores);

// Those counts summed by what the opcodes do, in a fixed order: "fp32", "global_load".
jb_settings jb_count_kinds(jb_arena *arena, jb_settings opcodes);
