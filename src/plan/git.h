// Repositories as they were at one revision, copied out beside a work tree that is never touched.
#pragma once

#include "base/hash.h"
#include "base/scratch.h"

typedef struct jb_checkout {
    const char *top;    // of the work tree, with links resolved
    const char *copy;   // where the revision's files are
    const char *commit; // its hash
} jb_checkout;

// Start with the first two. All that it gives belongs to `arena`. It serves one thread at a time.
typedef struct jb_git {
    jb_arena *arena;
    const char *revision;
    jb_scratch scratch;
    jb_map tops; // by folder
    JB_LIST(jb_checkout *) checkouts;
} jb_git;

// Of the repository that holds `folder`, with its submodules. What git does not track, such as a
// generated header, is linked to from the work tree.
bool jb_git_check_out(jb_git *git, const char *folder, const jb_checkout **checkout,
                      jb_error *error);

// Where the copy has that path; NULL if it lies outside the repository.
const char *jb_checkout_find(jb_arena *arena, const jb_checkout *checkout, const char *path);

// Whether the revision itself has the file at `path` in the copy.
bool jb_checkout_has(const jb_checkout *checkout, const char *path);

// `text` with the copies' paths as git would name them: "HEAD:src/k.cu".
const char *jb_git_reword(const jb_git *git, const char *text);

// Removes the copies.
void jb_git_close(jb_git *git);
