// Decides what to sample and when to stop, for the points of one problem.
// Screening takes a few samples of each and drops those that clearly trail the leader. The race
// then settles the rest on fresh samples, since screening's are biased by that selection.
#pragma once

#include "measure/heat.h"

typedef struct jb_contest {
    jb_arena *arena; // holds the list below and the contenders' samples
    jb_stopwatch *stopwatch;
    jb_random random;
    // Whom a contender is compared with, among those that have not failed; may give NULL.
    jb_contender *(*baseline_of)(const jb_contender *contender);

    jb_contenders entered;
    jb_contender *leader; // so far; NULL while there is none
} jb_contest;

// An interval may miss with probability 1%. Screening and the race's looks spend less than half of
// that between them, since noise with a long memory makes a look miss more often than it should.
enum { JB_RACE_LOOKS = 10, JB_FIRST_LOOK_BATCHES = 8 };
#define JB_SCREENING_ALPHA 0.002
#define JB_LOOK_ALPHA (0.0025 / JB_RACE_LOOKS)

// The rounds before screening's first look; and a group that costs little to screen once more.
enum { JB_EARLY_ROUNDS = 4, JB_USUAL_GROUP = 32 };

// A contender that is entered and never screened goes straight to the race.
void jb_contest_enter(jb_contest *contest, jb_contender *contender);

// Screens entered contenders, in rounds that they share with their baselines and the leader.
// Each that doesn't fail has samples and `versus` afterwards.
bool jb_contest_screen(jb_contest *contest, jb_contenders group, jb_error *error);

// Settles the leader, `best` and every `versus` that is open, and lists who was sampled.
// Call it again after any contender has failed.
bool jb_contest_race(jb_contest *contest, jb_contenders *raced, jb_error *error);

// For contest.c and race.c.
void jb_contest_keep_samples(jb_contest *contest, jb_contender *contender);

// Rounds before the first look, and how many of them make a batch.
typedef struct jb_pace {
    size_t rounds, batch;
    bool fixed; // the spec gives the number of samples, so there is no second look
} jb_pace;

// A batch is made to last about `batch_seconds` for each member.
jb_pace jb_contest_pace(const jb_heat *heat, double batch_seconds);
