// The terminal report of `parity`.
#pragma once

#include <stdio.h>

#include "results/results.h"

// The caller checks the stream.
void jb_parity_table_write(FILE *stream, const jb_results *results, bool all);
