// --vs as a gate: each point against its earlier self.
#include "plan/baseline.h"
#include "report/words.h"
#include "sweep/state.h"

typedef struct tally {
    size_t worse, no_worse, unclear;
} tally;

// NULL unless it does worse.
static const char *judge(jb_sweep *sweep, const jb_result *before, const jb_result *after,
                         tally *counts)
{
    jb_arena *arena = &sweep->arena;
    const jb_versus_record *versus = after->versus;
    const double *threshold = sweep->options->threshold;
    bool stopped = (after->status == JB_STATUS_SKIPPED && before->status != JB_STATUS_SKIPPED) ||
                   (after->status == JB_STATUS_OK && !after->time_us && before->time_us);
    if (stopped)
        return jb_string_printf(arena, "It no longer runs, as it did at %s.", before->revision);
    if (!versus || !jb_string_equal(versus->baseline, before->id))
        return NULL;
    double limit = 1 + (threshold ? *threshold : 0);
    if (versus->verdict == JB_VERDICT_SLOWER && versus->ratio > limit)
        return jb_string_printf(arena, "It is %s slower than at %s (99%% interval %s to %s).",
                                jb_words_gap(arena, versus->ratio), before->revision,
                                jb_words_change(arena, versus->low),
                                jb_words_change(arena, versus->high));
    if (versus->verdict == JB_VERDICT_UNCLEAR && !(versus->high < limit))
        counts->unclear++;
    else
        counts->no_worse++;
    return NULL;
}

static void judge_task(jb_sweep *sweep, const jb_task *task, tally *counts)
{
    jb_arena scratch = {0};
    jb_map earlier = {0};
    // The revision's points come first.
    for (size_t i = 0; i < task->results.count; i++) {
        const jb_point *point = task->problem->points.items[i];
        jb_result *result = task->results.items[i];
        const jb_result *before = jb_map_get(&earlier, jb_point_shared_choices(point));
        result->revision = point->choice.variant->revision;
        result->regression = before ? judge(sweep, before, result, counts) : NULL;
        counts->worse += result->regression != NULL;
        if (result->revision)
            jb_map_put(&scratch, &earlier, jb_point_shared_choices(point), result);
        if (result->revision && result->message)
            result->message = jb_git_reword(&sweep->git, result->message);
    }
    jb_arena_free(&scratch);
}

void jb_sweep_judge_revision(jb_sweep *sweep)
{
    if (sweep->git.checkouts.count == 0) {
        // One that --resume restored may have been judged.
        JB_EACH (point, sweep->results.points)
            (*point)->regression = NULL;
        return;
    }
    tally counts = {0};
    JB_EACH (task, sweep->tasks)
        judge_task(sweep, task, &counts);
    if (counts.worse + counts.no_worse + counts.unclear == 0)
        return;
    jb_text note = {.arena = &sweep->arena};
    jb_text_printf(&note, "Against %s (%.12s): %s, %zu no slower", sweep->git.revision,
                   sweep->git.checkouts.items[0]->commit,
                   jb_words_plural(&sweep->arena, counts.worse, "regression"), counts.no_worse);
    if (sweep->options->threshold)
        jb_text_printf(&note, " than %g%% allows", 100 * *sweep->options->threshold);
    if (counts.unclear > 0)
        jb_text_printf(&note, ", %zu unclear, which a longer 'max_time' would settle",
                       counts.unclear);
    jb_text_add(&note, ".");
    JB_PUSH(&sweep->arena, sweep->results.notes, note.data);
}
