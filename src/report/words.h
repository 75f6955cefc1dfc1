// Figures and verdicts as people read them, for every renderer. Results belong to the arena given.
#pragma once

#include "results/groups.h"

// Each gives "" for NaN or a negative count.
const char *jb_words_figure(jb_arena *arena, double value); // three or four digits, no exponent
const char *jb_words_time(jb_arena *arena, double microseconds); // "3.58 us", "1.204 ms"
const char *jb_words_prefixed(jb_arena *arena, double value);    // "12.4G"
const char *jb_words_count(jb_arena *arena, int64_t count);

// A ratio as a change: "+0.47%", "-12%", or "3.1x" from twice on.
const char *jb_words_change(jb_arena *arena, double ratio);

// Which point wins the problem, by how much, and what ties with it. NULL if there was no contest.
const char *jb_words_verdict(jb_arena *arena, const jb_spec_group *spec,
                             const jb_problem_group *problem);

// Sentences on points that have the same machine code and launch, each said once for the spec.
jb_strings jb_words_identical(jb_arena *arena, const jb_groups *groups, const jb_spec_group *spec);

// What the spec's outputs were compared with; NULL if none ran.
const char *jb_words_verification(jb_arena *arena, const jb_spec_group *spec);

// "213 ok, 2 skipped".
const char *jb_words_statuses(jb_arena *arena, jb_result_list points);
