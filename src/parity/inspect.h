// The half of parity that needs no GPU: two builds' flags, code and resources.
#pragma once

#include "parity/side.h"
#include "results/parity.h"

// One of NVRTC's builds, and what to hold it against.
typedef struct jb_pairing {
    jb_arena *arena; // for the record
    jb_pool *pool;
    const jb_toolkit *toolkit;
    const jb_request *request; // with keep_ptx if a diff is wanted
    const jb_binary *own;
    const jb_side *side;
    bool strict;
} jb_pairing;

// A record in which nothing is known yet; it passes until jb_parity_fail is called.
jb_parity_record jb_parity_record_make(const char *against, double band);

// Borrows the reason.
void jb_parity_fail(jb_arena *arena, jb_parity_record *record, const char *reason);

typedef struct jb_inspection {
    jb_parity_record record;
    jb_exit fault; // the exit code, if the verdict is `unavailable`
    bool doubtful; // all that stands against it is different code, which a GPU may show to be
                   // harmless
} jb_inspection;

// Adds to a record from jb_parity_record_make. Fails only on an interrupt, or if a compiler stops
// working.
bool jb_pairing_inspect(const jb_pairing *pairing, jb_inspection *inspection, jb_error *error);
