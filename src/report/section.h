// One spec's part of a report, ready for any renderer to lay out. It belongs to the arena given.
#pragma once

#include "report/columns.h"
#include "report/messages.h"

// How much of a long sweep to show. SIZE_MAX shows all.
typedef struct jb_detail {
    size_t ranked_rows; // shared among the problems, each of which keeps its leader
    size_t listed_rows; // the most that any table has
    size_t messages, verdicts;
} jb_detail;

extern const jb_detail jb_detail_all;

typedef struct jb_section {
    jb_table_kind kind;
    const char *title; // "relu: 18 points; arch=sm_90"
    jb_grid grid;
    jb_paragraphs legend; // what was left out, and what the marks mean
    jb_messages failures;
    const char *more_failures; // NULL if none was left out
    jb_paragraphs summary;     // statuses, verification and identical code
    jb_paragraphs verdicts;
} jb_section;

jb_section jb_section_make(jb_arena *arena, const jb_results *results, const jb_spec_group *spec,
                           const jb_detail *detail);

// A section's title alone.
const char *jb_section_title(jb_arena *arena, const jb_spec_group *spec);

// How many points have each status, and each parity verdict.
jb_paragraphs jb_section_counts(jb_arena *arena, const jb_spec_group *spec, jb_table_kind kind);

// A section's summary alone.
jb_paragraphs jb_section_summary(jb_arena *arena, const jb_spec_group *spec, jb_table_kind kind,
                                 size_t most_sentences);

// "... and 3 more points; --all shows them.", where `what` is "more point".
const char *jb_report_left_out(jb_arena *arena, size_t count, const char *what);

// What closes a report: the notes, and whether it is incomplete.
jb_paragraphs jb_report_notes(jb_arena *arena, const jb_results *results);

// The run's warnings, then at most `most` of the points'.
jb_strings jb_report_warnings(jb_arena *arena, const jb_results *results, const jb_groups *groups,
                              size_t most);
