#include "results/groups.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plan/build_axes.h"

jb_value jb_result_axis(const jb_result *result, const jb_axis_column *axis)
{
    if (axis->kind == JB_COLUMN_SIZE || axis->kind == JB_COLUMN_PARAM)
        return jb_settings_get(axis->kind == JB_COLUMN_SIZE ? result->sizes : result->params,
                               axis->name);
    const char *word = *(const char *const *)((const char *)result + axis->offset);
    return word ? jb_value_word(word) : (jb_value){0};
}

bool jb_axis_is_default(const jb_axis_column *axis, jb_value value)
{
    return (axis->kind == JB_COLUMN_VARIANT || axis->kind == JB_COLUMN_BUILD) &&
           jb_value_equal(value, jb_value_word("default"));
}

static void add_axis(jb_arena *arena, jb_spec_group *spec, jb_column_kind kind, const char *name)
{
    JB_EACH (axis, spec->axes)
        if (axis->kind == kind && strcmp(axis->name, name) == 0)
            return;
    jb_axis_column axis = {kind, name};
    if (kind == JB_COLUMN_VARIANT || kind == JB_COLUMN_BUILD)
        axis.offset = jb_result_offset_of(name);
    axis.of_machine = kind == JB_COLUMN_BUILD && jb_build_axis_find(name)->of_machine;
    jb_value first = jb_result_axis(spec->points.items[0], &axis);
    JB_EACH (point, spec->points)
        axis.varies = axis.varies || !jb_value_equal(first, jb_result_axis(*point, &axis));
    JB_PUSH(arena, spec->axes, axis);
}

static void find_axes(jb_arena *arena, jb_spec_group *spec)
{
    JB_EACH (point, spec->points)
        JB_EACH (size, (*point)->sizes)
            add_axis(arena, spec, JB_COLUMN_SIZE, size->name);
    add_axis(arena, spec, JB_COLUMN_VARIANT, "variant");
    JB_EACH (point, spec->points)
        JB_EACH (param, (*point)->params)
            add_axis(arena, spec, JB_COLUMN_PARAM, param->name);
    JB_EACH_BUILD_AXIS (axis) {
        add_axis(arena, spec, JB_COLUMN_BUILD, axis->name);
        const jb_axis_column *added = JB_LAST(spec->axes);
        if (!axis->in_every_id && !added->varies &&
            jb_result_axis(spec->points.items[0], added).kind == JB_VALUE_NONE)
            spec->axes.count--;
    }
    const jb_build_record *first = NULL;
    JB_EACH (point, spec->points) {
        const jb_build_record *build = (*point)->build;
        if (!build || !build->compiler_version || (*point)->status > JB_STATUS_OK)
            continue;
        first = first ? first : build;
        spec->compilers_vary |= !jb_string_equal(build->compiler, first->compiler) ||
                                !jb_string_equal(build->compiler_version, first->compiler_version);
    }
}

typedef struct ranked {
    jb_result *point;
    int tier;
    double cost;
    size_t position;
} ranked;

static int by_rank(const void *a, const void *b)
{
    const ranked *first = a, *second = b;
    if (first->tier != second->tier)
        return first->tier - second->tier;
    if (first->cost < second->cost || first->cost > second->cost)
        return first->cost < second->cost ? -1 : 1;
    return (first->position > second->position) - (first->position < second->position);
}

enum { LEADER, TIED, TIMED, YARDSTICK, WEAK, UNTIMED };

static int tier_of(const jb_result *point)
{
    if (isnan(jb_result_cost(point)))
        return UNTIMED;
    if (point->yardstick)
        return YARDSTICK;
    if (jb_result_is_weak(point))
        return WEAK;
    if (!point->best)
        return TIMED;
    return point->contest ? LEADER : TIED;
}

static void rank(jb_problem_group *problem)
{
    jb_arena scratch = {0};
    size_t count = problem->points.count;
    ranked *all = JB_NEW_ARRAY(&scratch, ranked, count);
    for (size_t i = 0; i < count; i++) {
        jb_result *point = problem->points.items[i];
        all[i] = (ranked){point, tier_of(point), jb_result_cost(point), i};
        problem->rivals += all[i].tier <= TIMED;
    }
    qsort(all, count, sizeof *all, by_rank);
    for (size_t i = 0; i < count; i++)
        problem->points.items[i] = all[i].point;
    problem->leader = all[0].tier <= TIED ? all[0].point : NULL;
    jb_arena_free(&scratch);
}

bool jb_result_is_less_accurate(const jb_problem_group *problem, const jb_result *result)
{
    const double many_times = 10;
    const jb_verify_record *verify = result->verify;
    if (!verify)
        return false;
    // A short type is rounded to once, at the end. In the others each operation rounds.
    double epsilon = isnan(verify->epsilon) ? FLT_EPSILON : verify->epsilon;
    double rounding = epsilon > FLT_EPSILON ? epsilon / 2 : 4 * epsilon;
    return verify->rms_rel > rounding && verify->rms_rel >= many_times * problem->least_error;
}

static void compare_accuracy(jb_spec_group *spec, jb_problem_group *problem)
{
    problem->least_error = NAN;
    for (size_t i = 0; i < problem->rivals; i++) {
        const jb_verify_record *verify = problem->points.items[i]->verify;
        // Where the baseline's output is the measure, its own error is none.
        if (verify)
            problem->least_error =
                fmin(problem->least_error,
                     jb_string_equal(verify->against, "baseline") ? 0 : verify->rms_rel);
    }
    for (size_t i = 0; i < problem->rivals; i++)
        spec->accuracy_differs |= jb_result_is_less_accurate(problem, problem->points.items[i]);
}

jb_hash jb_problem_key(const char *spec, jb_settings sizes)
{
    jb_hash key = jb_settings_hash(sizes);
    jb_hash_add_string(&key, spec);
    return key;
}

// The position that `key` was given, which is `next` if it is new.
static size_t position_of(jb_arena *arena, jb_map *positions, jb_hash key, size_t next)
{
    const size_t *known = jb_map_get(positions, key);
    if (!known)
        jb_map_put(arena, positions, key, JB_CLONE(arena, &next));
    return known ? *known : next;
}

static void find_problems(jb_arena *arena, jb_spec_group *spec)
{
    jb_map positions = {0};
    JB_EACH (point, spec->points) {
        size_t at =
            position_of(arena, &positions, jb_settings_hash((*point)->sizes), spec->problems.count);
        if (at >= spec->problems.count)
            JB_PUSH(arena, spec->problems, (jb_problem_group){.sizes = (*point)->sizes});
        JB_PUSH(arena, spec->problems.items[at].points, *point);
    }
    JB_EACH (problem, spec->problems) {
        rank(problem);
        compare_accuracy(spec, problem);
    }
}

jb_groups jb_results_group(jb_arena *arena, const jb_results *results)
{
    jb_groups groups = {0};
    jb_map positions = {0};
    JB_EACH (point, results->points) {
        size_t at =
            position_of(arena, &positions, jb_hash_of_string((*point)->spec), groups.specs.count);
        if (at >= groups.specs.count)
            JB_PUSH(arena, groups.specs, (jb_spec_group){.name = (*point)->spec});
        JB_PUSH(arena, groups.specs.items[at].points, *point);
    }
    JB_EACH (spec, groups.specs) {
        find_axes(arena, spec);
        find_problems(arena, spec);
        JB_EACH (point, spec->points)
            if ((*point)->versus)
                jb_map_put(arena, &spec->baselines, jb_hash_of_string((*point)->versus->baseline),
                           *point);
    }
    return groups;
}

bool jb_result_is_baseline(const jb_spec_group *spec, const jb_result *result)
{
    return jb_map_get(&spec->baselines, jb_hash_of_string(result->id));
}

static void add_label(jb_text *text, const jb_axis_column *axis, jb_value value)
{
    if (value.kind == JB_VALUE_NONE)
        return;
    jb_text_separate(text, " ");
    if (axis->kind == JB_COLUMN_SIZE || axis->kind == JB_COLUMN_PARAM)
        jb_text_printf(text, "%s=", axis->name);
    jb_text_add(text, jb_value_label(text->arena, value));
}

static void add_labels(jb_text *text, const jb_spec_group *spec, const jb_result *result,
                       bool sizes)
{
    JB_EACH (axis, spec->axes)
        if (axis->varies && (axis->kind == JB_COLUMN_SIZE) == sizes)
            add_label(text, axis, jb_result_axis(result, axis));
}

const char *jb_result_label(jb_arena *arena, const jb_spec_group *spec, const jb_result *result,
                            bool with_sizes)
{
    jb_text text = {.arena = arena};
    if (with_sizes)
        add_labels(&text, spec, result, true);
    add_labels(&text, spec, result, false);
    bool is_named = result->variant && strcmp(result->variant, "default") != 0;
    if (text.data)
        return text.data;
    return is_named ? result->variant : spec->name;
}

const char *jb_problem_label(jb_arena *arena, const jb_spec_group *spec,
                             const jb_problem_group *problem)
{
    jb_text text = {.arena = arena};
    add_labels(&text, spec, problem->points.items[0], true);
    return jb_text_string(&text);
}

const char *jb_result_full_label(jb_arena *arena, const jb_spec_group *spec,
                                 const jb_result *result)
{
    jb_text text = {.arena = arena};
    JB_EACH (axis, spec->axes) {
        jb_value value = jb_result_axis(result, axis);
        if (!axis->of_machine && !jb_axis_is_default(axis, value))
            add_label(&text, axis, value);
    }
    return text.data ? text.data : spec->name;
}
