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

// A sentence or a few, for any renderer.
typedef struct jb_paragraph {
    const char *text;
    jb_tone tone;
} jb_paragraph;

typedef JB_LIST(jb_paragraph) jb_paragraphs;

// Passes over NULL.
void jb_paragraphs_add(jb_arena *arena, jb_paragraphs *paragraphs, jb_tone tone, const char *text);
void jb_terminal_paragraphs(const jb_terminal *terminal, jb_paragraphs paragraphs);

typedef struct jb_grid_column {
    const char *title;
    bool left;             // aligned as text, not as numbers
    int expendable;        // the highest goes first when the table is too wide; 0 never does
    int width, cell_width; // the grid's own
} jb_grid_column;

typedef struct jb_grid_cell {
    const char *text; // NULL is empty
    jb_tone tone;
    double figure; // the number that the text shows, for tables that sort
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

// Whether any row has text in that column. Tables leave out the others.
bool jb_grid_column_is_used(const jb_grid *grid, size_t column);

// To fit, it narrows the gaps, wraps long titles and names, and drops expendable columns. A figure
// is never cut or wrapped.
void jb_grid_print(jb_grid *grid, const jb_terminal *terminal);
