// A log of finished points in RESULTS.journal, so that a run that is cut short can go on.
// It is a header line, then a line of JSON for each point; a later line for an id replaces an
// earlier one. Threads may append at the same time.
#pragma once

#include "results/results.h"

typedef struct jb_journal jb_journal;

// Locks the journal, whose old lines then last until the first new one. With `earlier` it goes on
// instead, and fills that with what the last run finished, in the order of the journal's lines. An
// older results file counts only if that run was itself going on from it. All of it belongs to
// `arena`.
bool jb_journal_open(jb_arena *arena, const char *results_path, jb_results *earlier,
                     jb_journal **journal, jb_error *error);

// About the run that it goes on from, as far as that saved them.
jb_strings jb_journal_earlier_warnings(const jb_journal *journal);

bool jb_journal_append(jb_journal *journal, const jb_result *result, jb_error *error);

// `discard` deletes it, once a whole results file has taken its place. Takes NULL.
void jb_journal_close(jb_journal *journal, bool discard);

// Reads a journal's text. Damaged lines, such as a torn last one, are passed over.
bool jb_journal_parse(jb_arena *arena, const char *path, jb_bytes text, jb_result_list *points,
                      jb_error *error);
