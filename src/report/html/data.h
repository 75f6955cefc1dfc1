// What the page's scripts draw: JSON that is safe inside a <script> element.
#pragma once

#include <stdio.h>

#include "results/groups.h"

// The caller checks the stream.
void jb_html_data_print(FILE *stream, const jb_results *results, const jb_spec_group *spec);
