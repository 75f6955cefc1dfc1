#include "trial/problem.h"

bool jb_point_is_baseline(const jb_point *point)
{
    return point->choice.variant == point->choice.spec->baseline;
}

jb_hash jb_point_shared_choices(const jb_point *point)
{
    const jb_work_choice *choice = &point->choice;
    const jb_scope *own = &choice->variant->scope, *baseline = &choice->spec->baseline->scope;
    jb_arena scratch = {0};
    jb_hash hash = jb_hash_of_string(choice->arch.name);
    jb_hash_add_int(&hash, (int64_t)choice->flag_set);
    for (size_t slot = baseline->size_count; slot < baseline->size_count + baseline->param_count;
         slot++) {
        int found = jb_scope_find(own, baseline->names.items[slot].name);
        bool is_param = found >= 0 && own->names.items[found].kind == JB_NAME_PARAM;
        jb_hash_add_string(&hash, is_param ? jb_value_text(&scratch, choice->axes[found]) : NULL);
    }
    jb_arena_free(&scratch);
    return hash;
}

void jb_entry_note_choices(jb_entry *entry)
{
    jb_problem_run *run = entry->run;
    entry->choices = jb_point_shared_choices(entry->point);
    if (!jb_point_is_baseline(entry->point))
        return;
    jb_map_put(&run->arena, &run->by_choice, entry->choices, entry);
    JB_PUSH(&run->arena, run->baselines, entry);
}

static bool is_usable(const jb_entry *entry)
{
    return entry->timed && !entry->runner.contender.failed;
}

jb_entry *jb_entry_baseline(const jb_entry *entry)
{
    jb_problem_run *run = entry->run;
    // A search may come to it later than to the point that asks.
    jb_entry *counterpart = jb_map_get(&run->by_choice, entry->choices);
    if (counterpart && counterpart != entry && is_usable(counterpart))
        return counterpart;
    for (; run->first_baseline < run->baselines.count; run->first_baseline++) {
        jb_entry *first = run->baselines.items[run->first_baseline];
        // The one that asks may not have been verified yet.
        if (first == entry || is_usable(first))
            return first == entry ? NULL : first;
    }
    return NULL;
}
