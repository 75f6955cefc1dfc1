// What the measurements come to, in plain words. Results belong to the arena given.
#pragma once

#include "results/groups.h"

// Which point wins the problem, by how much, and what ties with it. NULL if there was no contest.
const char *jb_verdict_of_problem(jb_arena *arena, const jb_spec_group *spec,
                                  const jb_problem_group *problem);

// The same in about a line, for specs with many problems.
const char *jb_verdict_in_brief(jb_arena *arena, const jb_spec_group *spec,
                                const jb_problem_group *problem);

// One point's parity record, then its reasons and diff on lines of their own; NULL if it has none.
const char *jb_verdict_of_parity(jb_arena *arena, const jb_result *point);
