// Text for a terminal, kept within its width: aligned tables and wrapped paragraphs.
#pragma once

#include <stdio.h>

#include "base/text.h"

enum { JB_TERMINAL_WIDTH = 100 };

typedef enum jb_tone {
    JB_TONE_PLAIN,
    JB_TONE_BOLD,
    JB_TONE_DIM,
    JB_TONE_GOOD,
    JB_TONE_BAD,
    JB_TONE_DOUBTFUL
} jb_tone;

typedef struct jb_terminal {
    FILE *stream;
    bool colour;
} jb_terminal;

// In colour only if the stream is a terminal and $NO_COLOR is unset.
jb_terminal jb_terminal_for(FILE *stream);

// Wraps at spaces and keeps the text's own line breaks. Every line starts with `indent` spaces.
void jb_terminal_paragraph(const jb_terminal *terminal, jb_tone tone, int indent, const char *text);

typedef struct jb_grid_column {
    const char *title;
    bool left;      // aligned as text, not as numbers
    int expendable; // the highest goes first when the table is too wide; 0 never does
    int width;      // the grid's own
} jb_grid_column;

typedef struct jb_grid_cell {
    const char *text; // NULL is empty
    jb_tone tone;
} jb_grid_cell;

// Start with `jb_grid grid = {.arena = arena}`, and add every column before the first row.
// It borrows its texts.
typedef struct jb_grid {
    jb_arena *arena;
    JB_LIST(jb_grid_column) columns;
    JB_LIST(jb_grid_cell *) rows; // NULL is a blank line
} jb_grid;

// One empty cell for each column, to be filled in.
jb_grid_cell *jb_grid_add_row(jb_grid *grid);
void jb_grid_add_gap(jb_grid *grid);

// Leaves out columns whose cells are all empty. To fit, it narrows the gaps, drops expendable
// columns, and at last cuts the widest.
void jb_grid_print(jb_grid *grid, const jb_terminal *terminal);
