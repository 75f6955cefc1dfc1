// How well points were checked, and how accurate they were, in sentences. Each belongs to the arena
// given, and is NULL where there is nothing to say.
#pragma once

#include "results/groups.h"

// In how many executions, and on how many sets of inputs, the spec's leaders were checked.
const char *jb_checks_of_leaders(jb_arena *arena, const jb_spec_group *spec);

// Whether the problem's leader is much less accurate than its rivals, or they than it.
const char *jb_checks_of_accuracy(jb_arena *arena, const jb_spec_group *spec,
                                  const jb_problem_group *problem);
