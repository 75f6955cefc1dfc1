// The columns that a table of points can have after its axes. Every report takes its figures from
// here, so a new one is a field in results/ and a row in columns.c.
#pragma once

#include "report/grid.h"
#include "results/groups.h"

// What a table is of, which follows from how far its points got.
typedef enum jb_table_kind {
    JB_TABLE_PLAN = 1,
    JB_TABLE_BUILDS = 2,
    JB_TABLE_TIMES = 4,
    JB_TABLE_NONE = 8, // for a figure that only files for other programs carry
} jb_table_kind;

typedef struct jb_point_column {
    jb_grid_column grid;
    unsigned kinds; // of tables that have it
    // Either this, or `words` for the double at `field` in the record at `part` in jb_result.
    jb_grid_cell (*cell)(jb_arena *arena, const jb_result *point);
    size_t part, field;
    const char *(*words)(jb_arena *arena, double value);
    const char *name, *unit; // as a measurement for other programs; NULL if it is none
} jb_point_column;

// Ends with a zeroed column.
extern const jb_point_column jb_point_columns[];

#define JB_EACH_POINT_COLUMN(column, of_kinds)                                                     \
    for (const jb_point_column *column = jb_point_columns; column->kinds; column++)                \
        if (column->kinds & (of_kinds))

// The column's own cell. If `spec` is given, a baseline is marked, and errors are shown only where
// rivals differ in them.
jb_grid_cell jb_point_cell(jb_arena *arena, const jb_point_column *column,
                           const jb_spec_group *spec, const jb_result *point);

jb_table_kind jb_table_kind_of(const jb_results *results, const jb_spec_group *spec);
