// The columns that a table of points can have after its axes.
#pragma once

#include "report/grid.h"
#include "results/groups.h"

// What a table is of, which follows from how far its points got.
typedef enum jb_table_kind {
    JB_TABLE_PLAN = 1,
    JB_TABLE_BUILDS = 2,
    JB_TABLE_TIMES = 4
} jb_table_kind;

typedef struct jb_point_column {
    jb_grid_column grid;
    unsigned kinds; // of tables that have it
    jb_grid_cell (*cell)(jb_arena *arena, const jb_result *point);
} jb_point_column;

// Ends with a zeroed column.
extern const jb_point_column jb_point_columns[];

// The column's own cell, or the mark of a baseline.
jb_grid_cell jb_point_cell(jb_arena *arena, const jb_point_column *column,
                           const jb_spec_group *spec, const jb_result *point);

jb_table_kind jb_table_kind_of(const jb_results *results, const jb_spec_group *spec);
