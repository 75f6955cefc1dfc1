// Points that differ in name only, which tells a user that a flag or a param did nothing.
#pragma once

#include "results/groups.h"

// A sentence for each set of them, said once for the spec. They belong to the arena.
jb_strings jb_identical_sentences(jb_arena *arena, const jb_spec_group *spec);
