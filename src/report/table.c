#include "report/table.h"

#include "report/explain.h"
#include "report/plain.h"
#include "report/section.h"
#include "report/words.h"

enum { MOST_WARNINGS = 20 };

static const jb_detail usual = {
    .ranked_rows = 60, .listed_rows = SIZE_MAX, .messages = 20, .verdicts = 60};

static void print_failures(jb_arena *arena, const jb_terminal *terminal, const jb_section *section)
{
    if (section->failures.count > 0)
        fputc('\n', terminal->stream);
    JB_EACH (failure, section->failures) {
        jb_terminal_paragraph(terminal, failure->is_finding ? JB_TONE_BAD : JB_TONE_DOUBTFUL, 0,
                              jb_string_printf(arena, "%s: %s", failure->label, failure->whom));
        jb_terminal_paragraph(terminal, JB_TONE_PLAIN, 2, failure->text);
    }
    jb_terminal_paragraph(terminal, JB_TONE_DIM, 0, section->more_failures);
}

static void print_explanations(jb_arena *arena, const jb_terminal *terminal, jb_explanations all)
{
    JB_EACH (one, all) {
        fputc('\n', terminal->stream);
        jb_terminal_paragraph(terminal, one->findings ? JB_TONE_BOLD : JB_TONE_DIM, 0, one->title);
        jb_terminal_paragraph(terminal, JB_TONE_PLAIN, 2, one->findings);
        if (one->diff) // not wrapped, so that it stays a diff
            fputs(jb_plain_text(arena, one->diff), terminal->stream);
    }
}

static void print_spec(const jb_terminal *terminal, const jb_results *results,
                       const jb_spec_group *spec, bool all)
{
    jb_arena arena = {0};
    jb_section section = jb_section_make(&arena, results, spec, all ? &jb_detail_all : &usual);
    jb_terminal_paragraph(terminal, JB_TONE_BOLD, 0, section.title);
    if (section.grid.rows.count > 0) {
        fputc('\n', terminal->stream);
        jb_grid_print(&section.grid, terminal);
    }
    jb_terminal_paragraphs(terminal, section.legend);
    print_explanations(&arena, terminal,
                       jb_explanations_of(&arena, spec, all ? SIZE_MAX : usual.messages));
    print_failures(&arena, terminal, &section);
    fputc('\n', terminal->stream);
    jb_terminal_paragraphs(terminal, section.summary);
    jb_terminal_paragraphs(terminal, section.verdicts);
    jb_arena_free(&arena);
}

void jb_table_write(FILE *stream, const jb_results *results, bool all)
{
    jb_arena arena = {0};
    jb_terminal terminal = jb_terminal_for(stream);
    jb_groups groups = jb_results_group(&arena, results);
    const char *environment = jb_words_environment(&arena, results);
    jb_terminal_paragraph(&terminal, JB_TONE_DIM, 0, environment);
    JB_EACH (spec, groups.specs) {
        if (environment || spec > groups.specs.items)
            fputc('\n', stream);
        print_spec(&terminal, results, spec, all);
    }
    jb_paragraphs notes = jb_report_notes(&arena, results);
    if (notes.count > 0)
        fputc('\n', stream);
    jb_terminal_paragraphs(&terminal, notes);
    jb_arena_free(&arena);
}

void jb_warnings_print(const jb_results *results)
{
    jb_arena arena = {0};
    jb_groups groups = jb_results_group(&arena, results);
    jb_strings warnings = jb_report_warnings(&arena, results, &groups, MOST_WARNINGS);
    JB_EACH (warning, warnings)
        jb_warn("%s", jb_plain_text(&arena, *warning));
    jb_arena_free(&arena);
}
