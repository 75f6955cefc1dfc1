// The results file.
#pragma once

#include <stdio.h>

#include "results/results.h"

// One point a line. The caller checks the stream for errors.
void jb_results_write(FILE *stream, const jb_results *results);

// These fill `results` in `arena`, and fail with JB_EXIT_USAGE. `path` names `text` in messages.
bool jb_results_parse(jb_arena *arena, const char *path, jb_bytes text, jb_results *results,
                      jb_error *error);
bool jb_results_load(jb_arena *arena, const char *path, jb_results *results, jb_error *error);
