// Files and paths. Returned strings belong to the arena given.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/hash.h"

// Reads at most `limit` bytes, and terminates them so that they also serve as a string.
// Fails with JB_EXIT_USAGE.
bool jb_file_read(jb_arena *arena, const char *path, size_t limit, jb_bytes *contents,
                  jb_error *error);

// For a large file that is only looked into. Fails with JB_EXIT_USAGE. Unmapping takes empty bytes.
bool jb_file_map(const char *path, jb_bytes *contents, jb_error *error);
void jb_file_unmap(jb_bytes contents);

// Folds in what changes whenever the file is written or replaced, even with its old time put back.
void jb_file_add_identity(jb_hash *hash, const char *path);

// Only its real path, size and time, which an installed file keeps from one container to the next.
void jb_file_add_release(jb_hash *hash, const char *path);

// Writes all of it, through interruptions. On failure errno says why.
bool jb_file_write_all(int descriptor, const void *data, size_t size);

// A file that appears at its path only once it is whole. "-" is stdout; a device or pipe is
// written in place. After a successful open, call exactly one of commit and discard.
typedef struct jb_output {
    FILE *stream;
    const char *path; // borrowed
    const char *target, *temporary;
    bool nameless; // it gets its temporary name only once it is whole
    jb_arena arena;
} jb_output;

// Matches what an output is called, beside its target, until it is renamed.
#define JB_OUTPUT_TEMPORARIES ".jitbench-*.tmp"

// These fail with JB_EXIT_MACHINE. `durable` waits for the disk before the old file is replaced.
bool jb_output_open(jb_output *output, const char *path, jb_error *error);
bool jb_output_commit(jb_output *output, bool durable, jb_error *error);
void jb_output_discard(jb_output *output);

// Finds out early whether an output could be written, and leaves nothing behind.
bool jb_output_check(const char *path, jb_error *error);

// Writes a whole file through a jb_output.
bool jb_file_write(const char *path, jb_bytes contents, jb_error *error);

bool jb_file_exists(const char *path);           // and is not a folder
bool jb_file_is_stdout(const char *path);        // "-" or /dev/stdout
bool jb_file_is_special(const char *path);       // "-", /dev/fd/N, a device or a pipe
bool jb_file_same(const char *a, const char *b); // also for files that don't exist yet
bool jb_folder_exists(const char *path);
bool jb_folder_create(const char *path, jb_error *error); // with its parents

// With all that it holds. On failure errno says why.
bool jb_folder_remove(const char *path);

// The paths under `folder` that match the shell pattern, sorted with versions in order.
jb_strings jb_folder_match(jb_arena *arena, const char *folder, const char *pattern);

// `name` itself when it is absolute.
const char *jb_path_join(jb_arena *arena, const char *folder, const char *name);
const char *jb_path_folder(jb_arena *arena, const char *path);
const char *jb_path_name(const char *path);
const char *jb_path_stem(jb_arena *arena, const char *path);

// With links resolved; `path` itself if it does not exist.
const char *jb_path_real(jb_arena *arena, const char *path);

// The program of that name on PATH, or NULL.
const char *jb_path_find_program(jb_arena *arena, const char *name);

// The variable's value, or NULL if it is unset or empty.
const char *jb_environment_get(const char *name);

// A positive number from a variable. Anything else there gets a warning and the fallback.
double jb_environment_number(const char *name, double fallback);
