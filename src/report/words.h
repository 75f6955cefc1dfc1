// Figures and facts as people read them, for every renderer. Results belong to the arena given.
#pragma once

#include "results/groups.h"

// Each gives "" for NaN or a negative count.
const char *jb_words_figure(jb_arena *arena, double value);      // three to five digits
const char *jb_words_time(jb_arena *arena, double microseconds); // "3.58 us", "1.204 ms"
const char *jb_words_prefixed(jb_arena *arena, double value);    // "12.4G"
const char *jb_words_energy(jb_arena *arena, double joules);     // "3.20 mJ"
const char *jb_words_error(jb_arena *arena, double relative);    // "1.2e-07", "0"
const char *jb_words_count(jb_arena *arena, int64_t count);

// "1 point", "2 points".
const char *jb_words_plural(jb_arena *arena, size_t count, const char *noun);

// A ratio as a change: "+0.47%", "-12.0%", or "3.10x" from twice on.
const char *jb_words_change(jb_arena *arena, double ratio);

// How far a ratio is from 1, to go before "faster" or "slower": "0.47%", or "2.31x". A large gap
// is a factor, since "50% faster" can be read in two ways.
const char *jb_words_gap(jb_arena *arena, double ratio);
bool jb_words_is_factor(double ratio);

// "2.31x faster", "3.0% slower", "+0.12% same".
const char *jb_words_comparison(jb_arena *arena, const jb_versus_record *versus);

// "a, b and 3 more". There must be a name.
const char *jb_words_list(jb_arena *arena, jb_strings names);

// "213 ok (verified against the reference), 2 skipped".
const char *jb_words_statuses(jb_arena *arena, jb_result_list points);

// The axes that all of the spec's points share: "n=1024 arch=sm_90". NULL if there are none.
const char *jb_words_constants(jb_arena *arena, const jb_spec_group *spec);

// The timer, with any overhead that the times include or have had taken off. NULL if none was used.
const char *jb_words_timer(jb_arena *arena, const jb_results *results);

// The GPU, driver, compilers and timer in a line; NULL if none is known.
const char *jb_words_environment(jb_arena *arena, const jb_results *results);
