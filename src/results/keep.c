#include "results/keep.h"

#include <string.h>

#include "results/coverage.h"
#include "results/merge.h"

static bool is_other_share(const jb_results *earlier, const jb_results *run)
{
    const jb_shard_record *was = earlier->shards.items, *is = run->shards.items;
    return run->shards.count > 0 &&
           (earlier->shards.count != 1 || was->index != is->index || was->count != is->count);
}

// *replaced counts those that have left their problem's axes, or whose sizes have left their spec.
static jb_result_list list_others(jb_arena *arena, const jb_resumed *resumed, const jb_results *run,
                                  size_t *replaced)
{
    const jb_results *earlier = &resumed->earlier;
    jb_result_list others = {0};
    *replaced = 0;
    if (earlier->points.count == 0 || jb_string_equal(earlier->environment.command, "check"))
        return others;
    jb_map own = jb_index_make(arena, run->points), latest = jb_index_make(arena, earlier->points),
           problems = {0};
    JB_EACH (point, run->points)
        jb_map_put(arena, &problems, jb_problem_key((*point)->spec, (*point)->sizes), *point);
    JB_EACH (each, earlier->points) {
        jb_result *point = *each;
        if (jb_index_find(&own, point->id) || jb_index_find(&latest, point->id) != point)
            continue;
        bool covered =
            jb_strings_find(resumed->covered, point->spec) >= 0 && !is_other_share(earlier, run);
        bool as_written = !run->overridden && !earlier->overridden;
        if (covered &&
            (as_written || jb_map_get(&problems, jb_problem_key(point->spec, point->sizes))))
            ++*replaced;
        else
            JB_PUSH(arena, others, point);
    }
    return others;
}

bool jb_resumed_check(const jb_resumed *resumed, const jb_results *run, const char *path,
                      jb_error *error)
{
    const jb_environment_record *was = &resumed->earlier.environment, *is = &run->environment;
    const char *origin = NULL;
    if (was->command && !jb_string_equal(was->command, is->command))
        origin = was->command;
    else if (was->gpu && !jb_string_equal(was->gpu, is->gpu))
        origin = was->gpu;
    jb_arena scratch = {0};
    size_t replaced, others = origin ? list_others(&scratch, resumed, run, &replaced).count : 0;
    jb_arena_free(&scratch);
    if (others == 0)
        return true;
    jb_error_set(error, JB_EXIT_USAGE,
                 "%s comes from '%s', and this run would leave %zu of its points as they are", path,
                 origin, others);
    return JB_HINT(error, "give this run its own --json file, or take all of the points");
}

static void copy_standing(jb_result *to, const jb_result *from)
{
    to->best = from->best;
    to->unraced = from->unraced;
    to->contest = from->contest;
    to->versus_leader = from->versus_leader;
}

typedef struct keeper {
    jb_arena *arena;
    jb_map own, earlier;
} keeper;

// Where the run found one point changed, the others may be out of date too, so none of them leads.
static void outdate_others(const keeper *state, const jb_problem_group *problem)
{
    JB_EACH (point, problem->points) {
        if (jb_index_find(&state->own, (*point)->id))
            continue;
        copy_standing(*point, &(jb_result){0});
        (*point)->versus = NULL;
        (*point)->warnings.capacity = 0;
        if ((*point)->time_us)
            jb_strings_add_once(
                state->arena, &(*point)->warnings,
                "it was measured before its problem's source, spec or machine changed");
    }
}

// False if the problem is left unfinished.
static bool rank_problem(const keeper *state, const jb_problem_group *problem)
{
    const jb_result *own = NULL, *other = NULL;
    bool changed = false, grown = false, led = false, finished = true;
    JB_EACH (each, problem->points) {
        const jb_result *point = *each, *before = jb_index_find(&state->earlier, point->id);
        finished &= point->status != JB_STATUS_PLANNED;
        led |= before && before->best;
        if (!jb_index_find(&state->own, point->id)) {
            other = other ? other : point;
            continue;
        }
        own = own ? own : point;
        grown |= !before || before->status != point->status;
        changed |= before && before->fingerprint &&
                   !jb_string_equal(before->fingerprint, point->fingerprint);
    }
    if (!own || !other)
        return finished && (problem->leader || problem->rivals == 0 || own);
    if (changed || jb_results_cannot_rank(state->arena, other, own))
        outdate_others(state, problem);
    else if (grown || !led)
        jb_problem_choose_leader(problem);
    else
        JB_EACH (point, problem->points)
            copy_standing(*point, jb_index_find(&state->earlier, (*point)->id));
    return finished;
}

static bool has_search(const jb_results *results, const jb_search_record *wanted)
{
    JB_EACH (search, results->searches)
        if (strcmp(search->spec, wanted->spec) == 0 &&
            jb_settings_equal(search->sizes, wanted->sizes))
            return true;
    return false;
}

static void keep_remarks(jb_arena *arena, jb_results *whole, const jb_results *earlier,
                         const jb_results *run)
{
    whole->warnings.capacity = whole->searches.capacity = 0;
    JB_EACH (warning, earlier->warnings)
        jb_strings_add_once(arena, &whole->warnings, *warning);
    JB_EACH (search, earlier->searches)
        if (!has_search(run, search))
            JB_PUSH(arena, whole->searches, *search);
    if (earlier->environment.command)
        whole->shards = earlier->shards;
    whole->complete &=
        whole->shards.count < 2 || jb_results_missing_shards(arena, whole).count == 0;
    jb_strings outdated = jb_results_coverage(arena, run);
    whole->notes = jb_results_coverage(arena, whole);
    JB_EACH (note, run->notes)
        if (jb_strings_find(outdated, *note) < 0)
            JB_PUSH(arena, whole->notes, *note);
}

jb_results jb_resumed_whole(jb_arena *arena, const jb_resumed *resumed, const jb_results *run)
{
    size_t replaced;
    jb_result_list others = list_others(arena, resumed, run, &replaced);
    if (replaced > 0 && run->complete)
        jb_warn("the axes no longer have %zu of the file's points, which are taken out; --only "
                "picks points and keeps the rest",
                replaced);
    jb_results whole = *run;
    if (others.count == 0)
        return whole;
    keeper state = {arena, jb_index_make(arena, run->points),
                    jb_index_make(arena, resumed->earlier.points)};
    whole.points = (jb_result_list){0};
    whole.overridden |= resumed->earlier.overridden;
    JB_EACH (point, others)
        JB_PUSH(arena, whole.points, JB_CLONE(arena, *point));
    JB_EACH (point, run->points)
        JB_PUSH(arena, whole.points, JB_CLONE(arena, *point));
    jb_groups groups = jb_results_group(arena, &whole);
    JB_EACH (spec, groups.specs)
        JB_EACH (problem, spec->problems)
            whole.complete &= rank_problem(&state, problem);
    keep_remarks(arena, &whole, &resumed->earlier, run);
    return whole;
}
