// The terminal report: a ranked table for each spec, what failed, and the verdict in words.
#pragma once

#include <stdio.h>

#include "results/results.h"

// Without `all`, a long problem shows its leaders and its baseline. The caller checks the stream.
void jb_table_write(FILE *stream, const jb_results *results, bool all);

// Each distinct warning once, on stderr.
void jb_warnings_print(const jb_results *results);

// The self-test's cases. Right kernels that were accepted are listed only with `all`.
void jb_selftest_table_write(FILE *stream, const jb_results *results, bool all);
