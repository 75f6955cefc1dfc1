#include "report/markdown.h"

#include <ctype.h>
#include <string.h>

#include "report/explain.h"
#include "report/formats.h"
#include "report/parity/grids.h"
#include "report/plain.h"
#include "report/section.h"
#include "report/words.h"

enum { LONGEST_COMMENT = 65000, MOST_LOG_BYTES = 2000 }; // GitHub takes 65,536 characters

static bool is_alphanumeric(char c)
{
    return isalnum((unsigned char)c);
}

// Only where the character would mean something, so that the source stays readable too.
static bool needs_escape(const char *start, const char *at)
{
    bool after_word = at > start && is_alphanumeric(at[-1]);
    bool opens_block = at == start + strspn(start, "0123456789") &&
                       (at == start ? strchr("+-=", *at) && !isdigit((unsigned char)at[1])
                                    : strchr(".)", *at) && (at[1] == ' ' || !at[1]));
    return opens_block || strchr("\\`*[]<>|&~#$", *at) ||
           (*at == '_' && !(after_word && is_alphanumeric(at[1]))) ||
           (*at == ':' && at[1] && at[1] != ' ') ||
           (*at == '.' && at - start >= 3 && strncasecmp(at - 3, "www", 3) == 0);
}

static void add_text(jb_text *page, const char *text)
{
    const char *start = jb_string_trim(page->arena, jb_plain_line(page->arena, text));
    for (const char *at = start; *at; at++) {
        jb_text_add(page, needs_escape(start, at) ? "\\" : "");
        jb_text_append(page, at, 1);
        // No escape stops a mention or a link to an issue; a word joiner does.
        jb_text_add(page, *at == '@' || *at == '#' ? "&#8288;" : "");
    }
}

static void add_toned(jb_text *page, const char *text, bool bold)
{
    const char *mark = bold && text && text[strspn(text, " \t\n")] ? "**" : "";
    jb_text_add(page, mark);
    add_text(page, text);
    jb_text_add(page, mark);
}

void jb_markdown_paragraphs(jb_text *page, jb_paragraphs paragraphs)
{
    JB_EACH (paragraph, paragraphs) {
        bool dim = paragraph->tone == JB_TONE_DIM;
        jb_text_add(page, dim ? "<sub>" : "");
        add_toned(page, paragraph->text, paragraph->tone == JB_TONE_BAD);
        jb_text_add(page, dim ? "</sub>\n\n" : "\n\n");
    }
}

void jb_markdown_table(jb_text *page, const jb_grid *grid, jb_tone stressed)
{
    JB_LIST(size_t) used = {0};
    for (size_t i = 0; i < grid->columns.count; i++)
        if (jb_grid_column_is_used(grid, i))
            JB_PUSH(page->arena, used, i);
    if (used.count == 0)
        return;
    JB_EACH (column, used) {
        jb_text_add(page, "| ");
        add_text(page, grid->columns.items[*column].title);
        jb_text_add(page, " ");
    }
    jb_text_add(page, "|\n");
    JB_EACH (column, used)
        jb_text_add(page, grid->columns.items[*column].left ? "|:--" : "|--:");
    jb_text_add(page, "|\n");
    JB_EACH (row, grid->rows) {
        if (!*row)
            continue;
        JB_EACH (column, used) {
            jb_grid_cell cell = (*row)[*column];
            jb_text_add(page, "| ");
            add_toned(page, cell.text, cell.tone == stressed);
            jb_text_add(page, " ");
        }
        jb_text_add(page, "|\n");
    }
    jb_text_add(page, "\n");
}

void jb_markdown_log(jb_text *page, const char *summary, const char *log, size_t most_bytes)
{
    add_toned(page, summary, true);
    jb_text_add(page, "\n\n");
    log = jb_plain_text(page->arena, log);
    size_t length = strnlen(log, most_bytes), longest = 2;
    while ((log[length] & 0xc0) == 0x80)
        length++;
    if (length == 0)
        return;
    for (size_t at = 0, run = 0; at < length; at++) {
        run = log[at] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    char *fence = memset(jb_arena_alloc(page->arena, longest + 2, 1), '`', longest + 1);
    jb_text_printf(page, "%stext\n", fence);
    jb_text_append(page, log, length);
    jb_text_printf(page, "%s%s\n\n",
                   log[length]               ? "\n...\n"
                   : log[length - 1] == '\n' ? ""
                                             : "\n",
                   fence);
}

static void add_list(jb_text *page, const char *lead, jb_strings items)
{
    JB_EACH (item, items) {
        jb_text_printf(page, "- %s", lead);
        add_text(page, *item);
        jb_text_add(page, "\n");
    }
    jb_text_add(page, items.count ? "\n" : "");
}

// Those that did not pass come first.
static jb_result_list list_parity_points(jb_arena *arena, const jb_spec_group *spec)
{
    jb_result_list points = {0};
    for (int passed = 0; passed < 2; passed++)
        JB_EACH (point, spec->points)
            if ((*point)->parity && jb_string_equal((*point)->parity->verdict, "pass") == passed)
                JB_PUSH(arena, points, *point);
    return points;
}

static void add_parity_tables(jb_text *page, const jb_spec_group *spec, jb_result_list points,
                              size_t most_rows)
{
    jb_arena *arena = page->arena;
    size_t hidden = points.count > most_rows ? points.count - most_rows : 0;
    points.count -= hidden;
    const jb_grid grids[] = {jb_parity_grid(arena, spec, points, JB_PARITY_CODE),
                             jb_parity_flags_grid(arena, spec, points),
                             jb_parity_grid(arena, spec, points, JB_PARITY_RUN),
                             jb_parity_grid(arena, spec, points, JB_PARITY_OVERHEAD)};
    for (size_t i = 0; i < JB_COUNT(grids); i++)
        jb_markdown_table(page, &grids[i], JB_TONE_BAD);
    jb_paragraphs legend = {0};
    jb_paragraphs_add(arena, &legend, JB_TONE_DIM, "A cell a / b has NVRTC's figure, then nvcc's.");
    if (hidden > 0)
        jb_paragraphs_add(arena, &legend, JB_TONE_DIM,
                          jb_report_left_out(arena, hidden, "more point"));
    jb_markdown_paragraphs(page, legend);
}

static void add_explanations(jb_text *page, const jb_spec_group *spec, const jb_detail *detail)
{
    jb_arena *arena = page->arena;
    jb_explanations all = jb_explanations_of(arena, spec, detail->messages);
    JB_EACH (one, all) {
        jb_paragraphs more = {0};
        if (one->findings)
            jb_markdown_log(
                page, one->title,
                jb_string_printf(arena, "%s\n%s", one->findings, one->diff ? one->diff : ""),
                detail == &jb_detail_all ? SIZE_MAX : MOST_LOG_BYTES);
        else
            jb_paragraphs_add(arena, &more, JB_TONE_DIM, one->title);
        jb_markdown_paragraphs(page, more);
    }
}

static void add_spec(jb_text *page, const jb_results *results, const jb_spec_group *spec,
                     const jb_detail *detail)
{
    jb_arena *arena = page->arena;
    jb_section section = jb_section_make(arena, results, spec, detail);
    jb_result_list parity = list_parity_points(arena, spec);
    jb_text_add(page, "### ");
    add_text(page, section.title);
    jb_text_add(page, "\n\n");
    jb_strings verdicts = {0};
    JB_EACH (verdict, section.verdicts)
        JB_PUSH(arena, verdicts, verdict->text);
    if (verdicts.count > 1)
        add_list(page, "", verdicts);
    else
        jb_markdown_paragraphs(page, section.verdicts);
    jb_markdown_paragraphs(page, section.summary);
    if (parity.count > 0) {
        add_parity_tables(page, spec, parity, detail->listed_rows);
    } else {
        jb_markdown_table(page, &section.grid, JB_TONE_BOLD);
        jb_markdown_paragraphs(page, section.legend);
    }
    add_explanations(page, spec, detail);
    JB_EACH (failure, section.failures)
        jb_markdown_log(page, jb_string_printf(arena, "%s: %s", failure->label, failure->whom),
                        failure->text, detail == &jb_detail_all ? SIZE_MAX : MOST_LOG_BYTES);
    jb_paragraphs more = {0};
    jb_paragraphs_add(arena, &more, JB_TONE_DIM, section.more_failures);
    jb_markdown_paragraphs(page, more);
}

static void add_report(jb_text *page, const jb_results *results, const jb_groups *groups,
                       const jb_detail *detail)
{
    jb_arena *arena = page->arena;
    JB_EACH (spec, groups->specs)
        add_spec(page, results, spec, detail);
    jb_markdown_paragraphs(page, jb_report_notes(arena, results));
    add_list(page, "Warning: ", jb_report_warnings(arena, results, groups, detail->messages));
    jb_paragraphs footer = {0};
    jb_paragraphs_add(arena, &footer, JB_TONE_DIM, jb_words_environment(arena, results));
    jb_markdown_paragraphs(page, footer);
}

// It gives up detail until the page fits in a comment.
void jb_markdown_write(FILE *stream, const jb_results *results, bool all)
{
    static const jb_detail levels[] = {
        {60, 100, 20, 30}, {20, 40, 8, 12}, {5, 10, 2, 4}, {0, 0, 0, 1}};
    jb_arena arena = {0};
    jb_groups groups = jb_results_group(&arena, results);
    for (size_t level = 0, done = 0; !done; level++) {
        jb_arena scratch = {0};
        jb_text page = {.arena = &scratch};
        add_report(&page, results, &groups, all ? &jb_detail_all : &levels[level]);
        done = all || page.length <= LONGEST_COMMENT || level + 1 == JB_COUNT(levels);
        if (done)
            fputs(jb_text_string(&page), stream);
        jb_arena_free(&scratch);
    }
    jb_arena_free(&arena);
}
