#include "cli/outputs.h"
#include "results/coverage.h"
#include "results/file.h"
#include "results/merge.h"

// As opposed to a merge that only lacks shards.
static bool was_cut_short(const jb_results *results)
{
    JB_EACH (shard, results->shards)
        if (!shard->complete)
            return true;
    return !results->complete && results->shards.count == 0;
}

bool jb_command_report(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_arena *arena = &invocation->arena;
    jb_strings paths = invocation->operands;
    if (!jb_shard_name_outputs(invocation, error) || !jb_outputs_check(invocation, paths, error))
        return false;
    jb_results_file *files = JB_NEW_ARRAY(arena, jb_results_file, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        files[i].path = paths.items[i];
        if (!jb_results_load(arena, files[i].path, &files[i].results, error))
            return false;
    }
    jb_results merged;
    if (!jb_results_merge(arena, files, paths.count, &merged, error))
        return false;
    jb_strings missing = jb_results_missing_shards(arena, &merged);
    JB_EACH (sentence, missing)
        jb_warn("%s", jb_string_printable(arena, *sentence));
    for (size_t i = 0; paths.count > 1 && i < paths.count; i++)
        if (was_cut_short(&files[i].results) && !merged.complete)
            jb_warn("%s is incomplete; 'jitbench run --resume' finishes it", files[i].path);
    *finding = jb_results_have_finding(&merged);
    return jb_outputs_write(invocation, &merged, &merged, error);
}
