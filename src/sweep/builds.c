// Starting a sweep's builds, and the `compile` command's walk.
#include <string.h>

#include "base/file.h"
#include "sweep/explore.h"

// A spec may list toolkits that this machine lacks, for --only to choose among.
static bool check_toolkits(jb_sweep *sweep, jb_error *error)
{
    jb_strings checked = {0};
    JB_EACH (task, sweep->tasks) {
        JB_EACH (point, task->problem->points) {
            const char *folder = task->plan->spec->toolkits.items[(*point)->choice.toolkit].folder;
            if (!folder || jb_strings_find(checked, folder) >= 0)
                continue;
            JB_PUSH(&sweep->arena, checked, folder);
            if (jb_toolkit_at(&sweep->arena, folder).nvrtc_builtins)
                continue;
            jb_error_set(error, JB_EXIT_MACHINE,
                         "the toolkit %s has no NVRTC with its builtins library", folder);
            return JB_HINT(error,
                           "name the folder that holds lib64 or lib, or a Python environment");
        }
    }
    return jb_toolkit_require_nvrtc(&sweep->toolkit, error);
}

bool jb_sweep_start_builds(jb_sweep *sweep, jb_error *error)
{
    const jb_sweep_options *options = sweep->options;
    if (!check_toolkits(sweep, error))
        return false;
    sweep->pool =
        jb_pool_create(&(jb_pool_options){&sweep->toolkit, (int)options->jobs, options->no_cache});
    if (sweep->stations.count > 0)
        sweep->support = jb_support_submit(sweep->pool, sweep->device.capability);
    size_t points = 0;
    JB_EACH (task, sweep->tasks) {
        if (!jb_task_submit(sweep, task, error))
            return false;
        points += jb_explore_expected_points(task);
    }
    sweep->progress = jb_progress_start(points);
    jb_progress_limit(sweep->progress, sweep->deadline);
    return true;
}

// sgemm-tiled-sm_90-n=1Ki-BM=64-fast-ID. The id keeps names apart however much is cut or replaced.
static const char *name_files(jb_arena *arena, const jb_result *result)
{
    jb_text choices = {.arena = arena};
    jb_settings all = jb_result_choices(arena, result);
    for (size_t i = 0; i < all.count; i++) {
        const char *axis = all.items[i].name, *value = jb_value_label(arena, all.items[i].value);
        bool leads =
            strcmp(axis, "spec") == 0 || strcmp(axis, "variant") == 0 || strcmp(axis, "arch") == 0;
        if (i < result->sizes.count + result->params.count)
            jb_text_printf(&choices, "%s=%s-", axis, value);
        else if (!leads && strcmp(value, "default") != 0)
            jb_text_printf(&choices, "%s-", value);
    }
    char *name = jb_string_printf(arena, "%.50s-%.50s-%s-%.100s%s", result->spec, result->variant,
                                  result->arch, jb_text_string(&choices), result->id);
    for (char *at = name; *at; at++)
        *at = (char)(jb_is_name_part(*at) || strchr("-=", *at) ? *at : '_');
    return name;
}

// Named for the first point that has the build.
static bool keep_files(jb_arena *arena, const char *folder, const jb_result *result,
                       const jb_binary *binary, jb_error *error)
{
    const char *name = name_files(arena, result);
    const char *log = jb_string_printf(arena, "options: %s\n%s",
                                       jb_strings_join(arena, binary->options, " "), binary->log);
    const struct {
        const char *ending;
        jb_bytes contents;
    } files[] = {
        {"cubin", jb_string_starts(result->arch, "compute") ? (jb_bytes){0} : binary->image},
        {"ptx", {binary->ptx, binary->ptx ? strlen(binary->ptx) : 0}},
        {"log", {log, strlen(log)}},
    };
    for (size_t i = 0; i < JB_COUNT(files); i++)
        if (files[i].contents.size > 0 &&
            !jb_file_write(jb_string_printf(arena, "%s/%s.%s", folder, name, files[i].ending),
                           files[i].contents, error))
            return false;
    return true;
}

bool jb_sweep_compile(jb_sweep *sweep, jb_error *error)
{
    const char *folder = sweep->options->keep;
    jb_map kept = {0};
    if ((folder && !jb_folder_create(folder, error)) || !jb_sweep_start_builds(sweep, error))
        return false;
    JB_EACH (task, sweep->tasks) {
        for (size_t i = 0; i < task->results.count; i++) {
            jb_arena scratch = {0};
            jb_bound bound;
            jb_sweep_point point = {task->plan->spec, task->results.items[i], task, i};
            jb_hash build = task->problem->points.items[i]->build;
            bool ok = jb_sweep_bind(sweep, &point, &scratch, &bound, error) &&
                      (!folder || jb_map_get(&kept, build) ||
                       keep_files(&scratch, folder, point.result, bound.binary, error));
            jb_arena_free(&scratch);
            if (!ok)
                return false;
            jb_map_put(&sweep->arena, &kept, build, sweep);
            jb_progress_advance(sweep->progress, 1);
        }
    }
    return true;
}
