// A timed point's counters, and what they say of the ceilings that it is near.
#pragma once

#include "results/explain.h"

typedef enum jb_counter {
    // Units, which have a ceiling.
    JB_DRAM_BYTES,
    JB_L2_SECTORS,
    JB_L2_REPLIES,
    JB_L2_ATOMICS,
    JB_L1_SECTORS,
    JB_L1_PASSES, // shared memory's too
    JB_INSTRUCTIONS,
    JB_FMA_PIPE,
    JB_ALU_PIPE,
    JB_FP64_PIPE,
    JB_SPECIAL_PIPE,
    JB_TENSOR_PIPE,
    JB_UNIT_COUNT,

    JB_SM_CYCLES = JB_UNIT_COUNT, // in which an SM holds a warp
    JB_WARP_CYCLES,
    JB_SHARED_PASSES,
    JB_BANK_CONFLICTS,
    JB_LOAD_SECTORS,
    JB_STORE_SECTORS,
    JB_LOAD_REQUESTS,
    JB_STORE_REQUESTS,
    JB_LOCAL_LOAD_SECTORS,
    JB_LOCAL_STORE_SECTORS,
    JB_THREAD_INSTRUCTIONS,
    JB_WARPS_LAUNCHED,
    JB_WAITS_FOR_DATA, // in warp cycles, as are the next two
    JB_WAITS_FOR_QUEUE,
    JB_WAITS_AT_BARRIER,
    JB_COUNTER_COUNT,
} jb_counter;

// What was not read is NaN, which makes every comparison that rests on it false.
typedef struct jb_profile {
    const jb_result *result; // borrowed
    double time_us, launches;
    double counts[JB_COUNTER_COUNT];
    double peaks[JB_COUNTER_COUNT]; // the most that each can count in a microsecond
    int widest_load, widest_store;  // bytes a thread; 0 if the code was not listed
} jb_profile;

#define JB_SM_CLOCK "sm_clock_mhz" // among a point's counters, though it is not CUPTI's

// CUPTI's names for all of the above, in `arena`.
jb_strings jb_profile_metrics(jb_arena *arena);

// From the point's time and its `explain.counters`. `listing` may be NULL.
jb_profile jb_profile_make(const jb_result *result, const char *listing);

// As if it did that many times its work.
void jb_profile_scale(jb_profile *profile, double factor);

// Of the counter's peak, over the time that the race measured: the profiler's own is longer.
double jb_profile_share(const jb_profile *profile, jb_counter counter);

jb_counter jb_profile_busiest(const jb_profile *profile);

// The share of warps' cycles that they spend waiting for global or local memory.
double jb_profile_waiting(const jb_profile *profile);

// In `arena`; NULL without counters.
jb_bound_record *jb_profile_bound(jb_arena *arena, const jb_profile *profile);
