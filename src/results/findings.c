// Whether results, as a whole, make the exit code 1.
#include "results/selftest.h"

const char *jb_results_general_failure(const jb_results *results)
{
    if (!results->complete)
        return "the run is incomplete";
    // No build need fall to one shard.
    bool is_share = results->shards.count == 1 && results->shards.items->count > 1;
    if (results->points.count == 0)
        return is_share ? NULL : "there are no points";
    JB_EACH (point, results->points)
        if ((*point)->status != JB_STATUS_SKIPPED)
            return NULL;
    return "every point was skipped";
}

bool jb_results_have_finding(const jb_results *results)
{
    bool planted = jb_results_are_selftest(results);
    JB_EACH (point, results->points)
        if (planted ? jb_planted_is_missed(*point) : jb_result_is_finding(*point))
            return true;
    return jb_results_general_failure(results) != NULL;
}
