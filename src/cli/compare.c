#include "cli/outputs.h"
#include "report/compare/render.h"
#include "results/file.h"

static const double USUAL_THRESHOLD = 0.05;

static jb_changes_renderer *const renderers[JB_FORMAT_COUNT] = {
    [JB_FORMAT_JSON] = jb_changes_write_json,
    [JB_FORMAT_MARKDOWN] = jb_changes_write_markdown,
    [JB_FORMAT_JUNIT] = jb_changes_write_junit,
};

static bool load(jb_arena *arena, const char *path, jb_results *results, jb_error *error)
{
    if (!jb_results_load(arena, path, results, error))
        return false;
    jb_map ids = {0};
    JB_EACH (point, results->points) {
        if (jb_map_get(&ids, jb_hash_of_string((*point)->id)))
            return JB_FAIL_AT(error, (jb_place){.document = &(jb_document){.path = path}},
                              "two points have the id '%s', so they cannot be matched",
                              (*point)->id);
        jb_map_put(arena, &ids, jb_hash_of_string((*point)->id), *point);
    }
    return true;
}

static void render(FILE *stream, jb_format format, const void *changes, bool all)
{
    renderers[format](stream, changes, all);
}

bool jb_command_compare(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_arena *arena = &invocation->arena;
    const char **paths = invocation->operands.items;
    const double *threshold = invocation->sweep.threshold;
    jb_gate gate = {threshold ? *threshold : USUAL_THRESHOLD, invocation->allow_missing};
    jb_results before, after;
    if (!jb_outputs_check(invocation, invocation->operands, error) ||
        !load(arena, paths[0], &before, error) || !load(arena, paths[1], &after, error))
        return false;
    jb_changes changes = jb_changes_find(arena, &before, &after, gate);
    if (changes.obstacles.count > 0 && !invocation->force) {
        jb_error_set(error, JB_EXIT_USAGE, "%s and %s cannot be compared: %s", paths[0], paths[1],
                     jb_strings_join(arena, changes.obstacles, "; "));
        return JB_HINT(error, "--force compares all that can be compared");
    }
    *finding = changes.regressions > 0;
    bool ok = jb_outputs_save(invocation, render, &changes, error);
    if (!jb_outputs_take_stdout(invocation))
        jb_changes_write_table(stdout, &changes, invocation->all);
    return ok;
}
