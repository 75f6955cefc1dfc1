// What a point of the self-test had to get, as the end of its variant's name says, and whether it
// did.
#pragma once

#include "results/results.h"

typedef enum jb_planted {
    JB_PLANTED_FAULT,  // -wrong
    JB_PLANTED_WEAK,   // -weak
    JB_PLANTED_TWIN,   // -twin: neither faster nor slower than its baseline
    JB_PLANTED_SLOWER, // -slower
    JB_PLANTED_FASTER, // -faster
    JB_PLANTED_RIGHT,  // -ok, or any other name
    JB_PLANTED_COUNT,
} jb_planted;

bool jb_results_are_selftest(const jb_results *results);

jb_planted jb_planted_in(const jb_result *point);

// Its status; or "weak"; or, where it is judged by its time, its verdict.
const char *jb_planted_outcome(const jb_result *point);

// False for a point that was not finished.
bool jb_planted_is_missed(const jb_result *point);
