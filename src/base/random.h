// A small seeded generator (SplitMix64), so that a run can be repeated.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Any state is a valid seed.
typedef struct jb_random {
    uint64_t state;
} jb_random;

uint64_t jb_random_next(jb_random *random);
uint64_t jb_random_below(jb_random *random, uint64_t bound);
double jb_random_unit(jb_random *random); // in [0, 1)
void jb_random_shuffle(jb_random *random, size_t *items, size_t count);
