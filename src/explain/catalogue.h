// The listings of a sweep's builds, each made once, and many at a time since nvdisasm is slow to
// start.
#pragma once

#include <stdatomic.h>

#include "explain/listing.h"
#include "results/explain.h"
#include "sweep/sweep.h"

// What the points of one build share. It lasts as long as the catalogue.
typedef struct jb_listed_build {
    jb_build *build;
    const jb_binary *binary;
    bool is_ptx;
    jb_listing listing;
    jb_explain_record *counted; // its listing, opcodes and kinds, in the sweep's arena
} jb_listed_build;

// Start with the sweep alone, and end with jb_catalogue_close.
typedef struct jb_catalogue {
    jb_sweep *sweep;

    jb_arena arena;
    jb_map by_request;
    JB_LIST(jb_listed_build *) builds;
    JB_LIST(struct jb_lister) listers;
    atomic_size_t next;
} jb_catalogue;

// The build is listed once the next two have been called.
bool jb_catalogue_add(jb_catalogue *catalogue, const jb_sweep_point *point, jb_listed_build **build,
                      jb_error *error);

// The listing goes on in the background between these.
bool jb_catalogue_start(jb_catalogue *catalogue, jb_error *error);
bool jb_catalogue_finish(jb_catalogue *catalogue, jb_error *error);

void jb_catalogue_close(jb_catalogue *catalogue);

// The listing that was counted; NULL if there is none.
const char *jb_listed_text(const jb_listed_build *build);
