#include "results/coverage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool jb_result_counts_as_tried(const jb_result *result, const char *command)
{
    jb_status least = jb_string_equal(command, "run")     ? JB_STATUS_OK
                      : jb_string_equal(command, "check") ? JB_STATUS_PLANNED
                                                          : JB_STATUS_COMPILED;
    return !result->borrowed && result->status >= least;
}

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

// Over the problems of one spec, which start at `first`.
static const char *describe_search(jb_arena *arena, const jb_results *results,
                                   const jb_search_record *first)
{
    double problems = 0, builds = 0, points = 0, space = 0, combinations = 0;
    bool counted = true;
    JB_EACH (record, results->searches) {
        if (strcmp(record->spec, first->spec) != 0)
            continue;
        problems++;
        builds += (double)record->builds;
        points += (double)record->points;
        space += (double)record->space;
        combinations += record->combinations;
        counted &= record->space >= 0;
    }
    bool ran = jb_string_equal(results->environment.command, "run");
    jb_text text = {.arena = arena};
    jb_text_printf(&text, "%s: %s search %s %.0f build%s", first->spec, first->strategy,
                   ran ? "tried" : "picked", builds, plural(builds));
    if (problems > 1)
        jb_text_printf(&text, " over %.0f problems", problems);
    if (counted)
        jb_text_printf(&text, ": %.0f of %.0f point%s (%.3g%%).", points, space, plural(space),
                       100 * points / space);
    else
        jb_text_printf(&text, ": %.0f point%s out of %.3g combinations.", points, plural(points),
                       combinations);
    if (ran && (!counted || points < space))
        jb_text_add(&text, " One that was not tried may be better.");
    return text.data;
}

static int by_sweep_and_index(const void *a, const void *b)
{
    const jb_shard_record *first = a, *second = b;
    int order = strcmp(first->sweep, second->sweep);
    return order ? order : (first->index > second->index) - (first->index < second->index);
}

static void add_gap(jb_text *gaps, int64_t from, int64_t end)
{
    if (from >= end)
        return;
    jb_text_separate(gaps, ", ");
    jb_text_printf(gaps, "%" PRId64, from);
    if (end - from > 1)
        jb_text_printf(gaps, "%s%" PRId64, end - from > 2 ? " to " : ", ", end - 1);
}

jb_strings jb_results_missing_shards(jb_arena *arena, const jb_results *results)
{
    jb_strings sentences = {0};
    size_t count = results->shards.count;
    jb_shard_record *shards = jb_arena_copy(arena, results->shards.items, count * sizeof *shards);
    qsort(shards, count, sizeof *shards, by_sweep_and_index);
    for (size_t first = 0, at = 0; at < count; first = at) {
        jb_text gaps = {.arena = arena};
        int64_t next = 0, total = shards[first].count;
        for (; at < count && strcmp(shards[at].sweep, shards[first].sweep) == 0; at++) {
            add_gap(&gaps, next, shards[at].index);
            next = shards[at].index + 1;
        }
        add_gap(&gaps, next, total);
        bool one = total - (int64_t)(at - first) == 1, alone = at - first == count;
        if (gaps.data)
            JB_PUSH(arena, sentences,
                    jb_string_printf(arena, "Shard%s %s of %" PRId64 "%s%s %s missing.",
                                     one ? "" : "s", gaps.data, total, alone ? "" : " of sweep ",
                                     alone ? "" : shards[first].sweep, one ? "is" : "are"));
    }
    return sentences;
}

jb_strings jb_results_coverage(jb_arena *arena, const jb_results *results)
{
    jb_strings sentences = {0}, specs = {0};
    JB_EACH (record, results->searches) {
        if (jb_strings_find(specs, record->spec) >= 0)
            continue;
        JB_PUSH(arena, specs, record->spec);
        JB_PUSH(arena, sentences, describe_search(arena, results, record));
    }
    const jb_shard_record *shard = results->shards.items;
    if (results->shards.count == 1 && shard->count > 1) {
        JB_PUSH(arena, sentences,
                jb_string_printf(arena,
                                 "This is only shard %" PRId64 " of %" PRId64
                                 "%s; 'jitbench report' merges the shards' results files.",
                                 shard->index, shard->count,
                                 results->points.count ? "" : ", and no build fell to it"));
    } else {
        jb_strings missing = jb_results_missing_shards(arena, results);
        JB_EACH (sentence, missing)
            JB_PUSH(arena, sentences, *sentence);
    }
    bool unraced = false;
    JB_EACH (point, results->points)
        unraced |= (*point)->unraced;
    if (unraced)
        JB_PUSH(arena, sentences,
                jb_string_printf(arena,
                                 "Points from different %s were not raced against each other, so "
                                 "their order rests on medians alone. To race the leaders, save "
                                 "this merge with --json and give that file to 'jitbench run SPEC "
                                 "--resume --json FILE'.",
                                 results->shards.count > 1 ? "shards" : "runs"));
    return sentences;
}
