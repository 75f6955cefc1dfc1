// What points have to say, with each distinct text once. All belongs to the arena given.
#pragma once

#include "results/groups.h"

typedef struct jb_message {
    const char *label; // "wrong", "skipped", "parity fail"
    bool is_finding;
    const char *whom; // the first few points, and how many more
    const char *text;
} jb_message;

typedef JB_LIST(jb_message) jb_messages;

// Findings first, then points that were skipped.
jb_messages jb_messages_of_failures(jb_arena *arena, const jb_spec_group *spec);

// What `say` gives for each point, unless its text is NULL.
jb_messages jb_messages_gather(jb_arena *arena, const jb_spec_group *spec,
                               jb_message (*say)(jb_arena *arena, const jb_result *point));

// Each as a sentence that names the specs, problems or points that have it.
jb_strings jb_messages_of_warnings(jb_arena *arena, const jb_groups *groups);
