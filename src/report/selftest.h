// The self-test in words. Results belong to the arena given.
#pragma once

#include "report/grid.h"
#include "results/results.h"

// "wrong"; or with the ratio, where the point is judged by its time.
const char *jb_selftest_outcome(jb_arena *arena, const jb_result *point);

// "a planted fault, which came out as ok", then any message.
const char *jb_selftest_describe(jb_arena *arena, const jb_result *point);

// Each miss, then how many cases of each kind came out right.
jb_paragraphs jb_selftest_summary(jb_arena *arena, const jb_results *results);
