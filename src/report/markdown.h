// Pieces of GitHub's Markdown in which outside text stays text. Each ends with a blank line.
#pragma once

#include "report/grid.h"

void jb_markdown_paragraphs(jb_text *page, jb_paragraphs paragraphs);

// Cells of the tone `stressed` are bold.
void jb_markdown_table(jb_text *page, const jb_grid *grid, jb_tone stressed);

// A bold line over a code block, which keeps at most about `most_bytes` of the log.
void jb_markdown_log(jb_text *page, const char *summary, const char *log, size_t most_bytes);
