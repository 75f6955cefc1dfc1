// How much of a sweep some results hold, in words. Sentences belong to the arena given.
#pragma once

#include "results/results.h"

// Whether a search has dealt with the point, as far as `command` goes, out of its own budget.
bool jb_result_counts_as_tried(const jb_result *result, const char *command);

// A sentence for each sweep of which some shards are absent.
jb_strings jb_results_missing_shards(jb_arena *arena, const jb_results *results);

// Those, and sentences on what each search tried and on leaders that were not raced.
jb_strings jb_results_coverage(jb_arena *arena, const jb_results *results);
