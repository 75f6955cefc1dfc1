// A program's kernels, for people and for scripts. The caller checks the stream.
#pragma once

#include <stdio.h>

#include "capture/watch.h"

void jb_tally_print(FILE *stream, const jb_watched *watched, bool all);
void jb_tally_write_json(FILE *stream, const jb_watched *watched);

// "2000", or "[64, 64]", in `arena`.
const char *jb_dimensions_text(jb_arena *arena, const int64_t dimensions[3]);
