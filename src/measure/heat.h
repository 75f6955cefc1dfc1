// A heat: some contenders sampled in interleaved rounds, each round in a new random order.
// Sample i of every member comes from round i, so any two members are paired.
#pragma once

#include "base/random.h"
#include "spec/measure.h"
#include "stats/ratio.h"

typedef struct jb_contender jb_contender;

typedef struct jb_comparison {
    const jb_contender *rival; // NULL if there is no comparison
    jb_ratio ratio;
    jb_verdict verdict;
    bool is_stuck; // more rounds would not narrow it
} jb_comparison;

// Where large code lies in memory sways its time by up to a tenth, since it decides what the
// instruction caches keep. So a race takes such code from several copies in turn.
enum { JB_PLACEMENTS = 16, JB_PLACED_CODE_BYTES = 8 << 10 };

// Whoever enters a contender owns it, and fills the first group of fields.
struct jb_contender {
    jb_measure measure;
    double work;        // cost is time over this
    double estimate_us; // of one execution; warming up improves it
    double checking_us; // what a sample spends on the outputs
    bool has_run_again; // after its first execution, so screening needs no warm-up
    bool has_large_code;
    bool yardstick; // timed, but never the leader
    bool failed;    // the stopwatch sets this, and from then on it takes no part

    jb_reals samples; // µs; what is reported
    jb_comparison versus, versus_leader;
    bool best;

    bool warm;
    size_t followers;               // how many have it as their baseline
    const jb_contender *dropped_by; // who beat it in screening
    bool restored;                  // its samples and `versus` come from an earlier run
    struct jb_member_state *member; // its place in the heat under way
};

typedef JB_LIST(jb_contender *) jb_contenders;

// Where times come from: a GPU, or a simulation.
typedef struct jb_stopwatch {
    // Times one execution of each, in order and from those copies of its code, in µs. If one of
    // them fails, it is marked so and the times are void. Returns false only if nothing more can be
    // measured.
    bool (*sample)(struct jb_stopwatch *self, jb_contenders order, const size_t *placements,
                   double *times, jb_error *error);
    double (*seconds)(struct jb_stopwatch *self);
} jb_stopwatch;

typedef struct jb_member_state {
    jb_reals times;
    bool resting; // it sits out the rounds to come
    bool contending;
    jb_contender *baseline;
    jb_comparison versus;
} jb_member_state;

typedef struct jb_heat {
    jb_stopwatch *stopwatch;
    jb_random *random;
    jb_arena arena;
    jb_contenders members;
    size_t rounds;
    double estimated_seconds; // of the rounds so far
    bool varies_placement;
    bool is_rough; // it only screens
    bool lead_settled, also_rans_out;
    bool spoiled; // a member failed, so the heat must be run again without it
} jb_heat;

// Adding a member twice changes nothing. Add all before the first round.
void jb_heat_add(jb_heat *heat, jb_contender *contender);

// Executes the members that have never run, unrecorded, and estimates their time.
bool jb_heat_warm_up(jb_heat *heat, jb_error *error);

// Runs until `rounds` are done. A member with a fixed number of samples stops at that.
bool jb_heat_run(jb_heat *heat, size_t rounds, jb_error *error);

// Sets each member's estimate from its samples, of which it must have some.
void jb_heat_estimate(const jb_heat *heat);

// Roughly the seconds that one sample takes, with its lead-up and its checks.
double jb_contender_sample_seconds(const jb_contender *contender);

// `a`'s cost over `b`'s, on the rounds that both took part in, in batches of about `batch` rounds.
jb_comparison jb_heat_compare(const jb_heat *heat, const jb_contender *a, const jb_contender *b,
                              size_t batch, double alpha);

// The contending member with the lowest cost, or NULL.
jb_contender *jb_heat_leader(const jb_heat *heat);

void jb_heat_end(jb_heat *heat);
