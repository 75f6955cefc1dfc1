// The `measure` settings of one point, evaluated.
#pragma once

#include "spec/spec.h"

typedef enum jb_cache_state { JB_CACHE_COLD, JB_CACHE_DIRTY, JB_CACHE_WARM } jb_cache_state;
typedef enum jb_load_state { JB_LOAD_BURST, JB_LOAD_SUSTAINED } jb_load_state;
typedef enum jb_timer { JB_TIMER_AUTO, JB_TIMER_CUPTI, JB_TIMER_EVENTS } jb_timer;
typedef enum jb_span { JB_SPAN_GPU, JB_SPAN_WALL } jb_span;
typedef enum jb_submit { JB_SUBMIT_DIRECT, JB_SUBMIT_GRAPH } jb_submit;
typedef enum jb_copies { JB_COPIES_NONE, JB_COPIES_PAGEABLE, JB_COPIES_PINNED } jb_copies;

// Each ends with NULL.
extern const char *const jb_cache_names[],
    *const jb_timer_names[], *const jb_span_names[], *const jb_submit_names[],
                                                         *const jb_copies_names[],
                                                             *const jb_load_names[];

enum { JB_MOST_STREAMS = 64, JB_MOST_SAMPLES = 1000000 };

// It has no padding, so it can be hashed and compared as bytes.
typedef struct jb_measure {
    jb_cache_state cache;
    jb_timer timer;
    jb_span span;
    jb_submit submit;
    jb_copies copies;
    jb_load_state load;
    int streams;
    int unused;          // stands where padding would
    int warmup, samples; // -1 and 0 leave them to the tool
    double margin;
    double max_time, timeout; // seconds
} jb_measure;

extern const jb_measure jb_measure_defaults;

// `spec` may be NULL. A setting that depends on an unknown device keeps its default.
bool jb_measure_evaluate(const jb_measure_spec *spec, jb_environment *environment,
                         jb_measure *measure, jb_error *error);

// How many of its own executions precede a sample of a point whose execution takes `seconds`.
int jb_measure_rehearsals(const jb_measure *measure, double seconds);

// As the results file records them, in `arena`.
jb_settings jb_measure_settings(jb_arena *arena, const jb_measure *measure);
