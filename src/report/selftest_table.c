#include "report/section.h"
#include "report/selftest.h"
#include "report/table.h"
#include "report/words.h"
#include "results/selftest.h"

static void add_rows(jb_grid *grid, const jb_spec_group *spec, bool all)
{
    JB_EACH (each, spec->points) {
        const jb_result *point = *each;
        bool missed = jb_planted_is_missed(point);
        bool is_routine = jb_planted_in(point) == JB_PLANTED_RIGHT && !missed;
        if (point->status < JB_STATUS_OK || (is_routine && !all))
            continue;
        jb_grid_cell *cell = jb_grid_add_row(grid);
        *cell++ = (jb_grid_cell){spec->name};
        *cell++ = (jb_grid_cell){jb_result_label(grid->arena, spec, point, true)};
        *cell++ = (jb_grid_cell){jb_selftest_outcome(grid->arena, point)};
        *cell = (jb_grid_cell){missed ? "MISSED" : NULL, JB_TONE_BAD};
    }
}

void jb_selftest_table_write(FILE *stream, const jb_results *results, bool all)
{
    static const char *const titles[] = {"spec", "case", "came out as", ""};
    jb_arena arena = {0};
    jb_terminal terminal = jb_terminal_for(stream);
    jb_groups groups = jb_results_group(&arena, results);
    jb_grid grid = {.arena = &arena};
    for (size_t i = 0; i < JB_COUNT(titles); i++)
        JB_PUSH(&arena, grid.columns, (jb_grid_column){.title = titles[i], .left = true});
    JB_EACH (spec, groups.specs)
        add_rows(&grid, spec, all);
    jb_terminal_paragraph(&terminal, JB_TONE_DIM, 0, jb_words_environment(&arena, results));
    fputc('\n', stream);
    jb_grid_print(&grid, &terminal);
    fputc('\n', stream);
    jb_terminal_paragraphs(&terminal, jb_report_notes(&arena, results));
    jb_arena_free(&arena);
}
