#include "report/parity/table.h"

#include <string.h>

#include "report/parity/grids.h"
#include "report/plain.h"
#include "report/section.h"
#include "report/words.h"
#include "results/parity.h"

enum { MOST_ROWS = 24, MOST_MESSAGES = 20 };

typedef struct report {
    jb_arena arena;
    jb_terminal terminal;
    bool all;
} report;

static void say(const report *out, jb_tone tone, int indent, const char *text)
{
    jb_terminal_paragraph(&out->terminal, tone, indent, text);
}

static void blank_line(const report *out)
{
    fputc('\n', out->terminal.stream);
}

static void print_grid(const report *out, jb_grid grid)
{
    if (grid.rows.count == 0)
        return;
    blank_line(out);
    jb_grid_print(&grid, &out->terminal);
}

static bool passes(const jb_result *point)
{
    return jb_string_equal(point->parity->verdict, "pass");
}

// In the order planned. Where there are too many, those that pass are the first to go.
static jb_result_list choose_rows(report *out, const jb_spec_group *spec, size_t *hidden)
{
    size_t room[2] = {out->all ? SIZE_MAX : MOST_ROWS};
    room[true] = room[false];
    JB_EACH (point, spec->points)
        room[true] -= (*point)->parity && !passes(*point) && room[true] > 0;
    jb_result_list shown = {0};
    JB_EACH (point, spec->points) {
        if (!(*point)->parity)
            continue;
        size_t *left = &room[passes(*point)];
        if (*left > 0)
            JB_PUSH(&out->arena, shown, *point);
        *hidden += *left == 0;
        *left -= *left > 0;
    }
    return shown;
}

static jb_message status_message(jb_arena *arena, const jb_result *point)
{
    (void)arena;
    // What befell a point on the GPU is among its parity's reasons.
    bool told = point->parity && point->status != JB_STATUS_BAD_ARGUMENTS &&
                point->status != JB_STATUS_COMPILE_ERROR;
    return (jb_message){jb_status_names[point->status], jb_status_is_finding(point->status), NULL,
                        point->status > JB_STATUS_OK && !told ? point->message : NULL};
}

static void add_line(jb_text *text, const char *label, const char *line)
{
    if (!line)
        return;
    jb_text_separate(text, "\n");
    jb_text_printf(text, "%s%s", label, line);
}

static jb_message verdict_message(jb_arena *arena, const jb_result *point)
{
    const jb_parity_record *record = point->parity;
    jb_text text = {.arena = arena};
    if (!record)
        return (jb_message){0};
    JB_EACH (reason, record->reasons)
        add_line(&text, "", *reason);
    add_line(&text, "Cause: ", record->cause);
    add_line(&text, "Fix: ", record->fix);
    JB_EACH (note, record->notes)
        add_line(&text, "Note: ", *note);
    return (jb_message){record->verdict, !passes(point), NULL, text.data};
}

static jb_message flags_message(jb_arena *arena, const jb_result *point)
{
    return (jb_message){.label = "other flags, NVRTC / nvcc",
                        .text = point->parity ? jb_parity_other_flags(arena, point->parity) : NULL};
}

static jb_message diff_message(jb_arena *arena, const jb_result *point)
{
    (void)arena;
    return (jb_message){.label = "diff", .text = point->parity ? point->parity->diff : NULL};
}

static void print_heading(report *out, const jb_message *message)
{
    blank_line(out);
    say(out, message->is_finding ? JB_TONE_BAD : JB_TONE_BOLD, 0,
        jb_string_printf(&out->arena, "%s: %s", message->label, message->whom));
}

static void print_messages(report *out, jb_messages messages)
{
    size_t shown = 0;
    for (int findings = 1; findings >= 0; findings--) {
        JB_EACH (message, messages) {
            if (message->is_finding != findings || (!out->all && shown == MOST_MESSAGES))
                continue;
            print_heading(out, message);
            say(out, JB_TONE_PLAIN, 2, message->text);
            shown++;
        }
    }
    if (shown < messages.count)
        say(out, JB_TONE_DIM, 0,
            jb_string_printf(&out->arena, "... and %s; --all shows them.",
                             jb_words_plural(&out->arena, messages.count - shown, "more message")));
}

// Not wrapped, so that it stays a diff.
static void print_diffs(report *out, const jb_spec_group *spec)
{
    jb_messages diffs = jb_messages_gather(&out->arena, spec, diff_message);
    JB_EACH (diff, diffs) {
        print_heading(out, diff);
        fputs(jb_plain_text(&out->arena, diff->text), out->terminal.stream);
    }
}

static void print_title(report *out, const jb_spec_group *spec, jb_result_list rows)
{
    jb_text title = {.arena = &out->arena};
    const char *constants = jb_words_constants(&out->arena, spec),
               *against = rows.items ? rows.items[0]->parity->against : NULL;
    jb_text_printf(&title, "%s: %s", spec->name,
                   jb_words_plural(&out->arena, spec->points.count, "point"));
    if (against)
        jb_text_printf(&title, " against %s",
                       strcmp(against, "build") == 0 ? "the build-time binaries" : against);
    if (constants)
        jb_text_printf(&title, "; %s", constants);
    say(out, JB_TONE_BOLD, 0, title.data);
}

static void print_spec(report *out, const jb_results *results, const jb_spec_group *spec)
{
    jb_arena *arena = &out->arena;
    size_t hidden = 0;
    jb_result_list rows = choose_rows(out, spec, &hidden);
    print_title(out, spec, rows);
    print_grid(out, jb_parity_flags_grid(arena, spec, rows));
    print_messages(out, jb_messages_gather(arena, spec, flags_message));
    print_grid(out, jb_parity_grid(arena, spec, rows, JB_PARITY_CODE));
    print_grid(out, jb_parity_grid(arena, spec, rows, JB_PARITY_RUN));
    print_grid(out, jb_parity_grid(arena, spec, rows, JB_PARITY_OVERHEAD));
    if (hidden > 0)
        say(out, JB_TONE_DIM, 0,
            jb_string_printf(arena, "... and %s; --all shows them.",
                             jb_words_plural(arena, hidden, "more point")));
    print_diffs(out, spec);
    print_messages(out, jb_messages_gather(arena, spec, status_message));
    print_messages(out, jb_messages_gather(arena, spec, verdict_message));
    blank_line(out);
    jb_terminal_paragraphs(&out->terminal,
                           jb_section_counts(arena, spec, jb_table_kind_of(results, spec)));
}

void jb_parity_table_write(FILE *stream, const jb_results *results, bool all)
{
    report out = {.terminal = jb_terminal_for(stream), .all = all};
    jb_groups groups = jb_results_group(&out.arena, results);
    const char *environment = jb_words_environment(&out.arena, results);
    say(&out, JB_TONE_DIM, 0, environment);
    JB_EACH (spec, groups.specs) {
        if (environment || spec > groups.specs.items)
            blank_line(&out);
        print_spec(&out, results, spec);
    }
    jb_terminal_paragraphs(&out.terminal, jb_report_notes(&out.arena, results));
    jb_arena_free(&out.arena);
}
