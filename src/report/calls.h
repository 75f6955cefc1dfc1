// What a spec's host functions launched.
#pragma once

#include "results/groups.h"

// A sentence for each timed point that called one, in `arena`.
jb_strings jb_call_sentences(jb_arena *arena, const jb_spec_group *spec);
