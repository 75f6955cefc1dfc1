// The files that results can be rendered as. Each reads only results/, and leaves it to the
// caller to check the stream. `all` lifts the limits that keep a report short, where it has any.
#pragma once

#include <stdio.h>

#include "results/results.h"

typedef void jb_renderer(FILE *stream, const jb_results *results, bool all);

jb_renderer jb_csv_write, jb_markdown_write, jb_html_write, jb_junit_write, jb_t4_write,
    jb_header_write;
