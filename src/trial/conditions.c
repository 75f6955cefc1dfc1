#include "trial/conditions.h"

#include <math.h>

// A throttle reason counts only if the clock really fell by this much.
static const double NOTABLE_SLOWDOWN = 0.97;

static void widen(jb_range_record *range, double value, bool first)
{
    *range = (jb_range_record){first ? value : fmin(range->min, value),
                               first ? value : fmax(range->max, value)};
}

void jb_conditions_add(jb_conditions *conditions, const jb_gpu_reading *reading,
                       const jb_gpu_description *gpu)
{
    conditions->disturbed |= reading->interrupted;
    if (!reading->valid)
        return;
    jb_conditions_record *ranges = &conditions->ranges;
    widen(&ranges->sm_clock_mhz, reading->sm_clock_mhz, !conditions->seen);
    widen(&ranges->memory_clock_mhz, reading->memory_clock_mhz, !conditions->seen);
    widen(&ranges->power_w, reading->power_w, !conditions->seen);
    widen(&ranges->temperature_c, reading->temperature_c, !conditions->seen);
    conditions->seen = true;
    conditions->rated_mhz = gpu->sm_clock_khz / 1e3;
    if ((reading->power_capped || reading->too_hot || reading->slowed_by_hardware) &&
        reading->sm_clock_mhz < NOTABLE_SLOWDOWN * conditions->rated_mhz) {
        conditions->power_capped |= reading->power_capped;
        conditions->too_hot |= reading->too_hot;
        conditions->slowed_by_hardware |= reading->slowed_by_hardware;
        if (conditions->slowest_throttled_mhz == 0 ||
            reading->sm_clock_mhz < conditions->slowest_throttled_mhz)
            conditions->slowest_throttled_mhz = reading->sm_clock_mhz;
    }
}

void jb_conditions_record_into(const jb_conditions *conditions, jb_arena *arena,
                               jb_results *results)
{
    if (!conditions->seen)
        return;
    results->environment.conditions = JB_CLONE(arena, &conditions->ranges);
    if (conditions->slowest_throttled_mhz > 0)
        JB_PUSH(arena, results->warnings,
                jb_string_printf(arena,
                                 "the GPU was throttled from %.0f to %.0f MHz by %s. Ratios come "
                                 "from interleaved samples and "
                                 "hold, but times are longer than at full speed; %s",
                                 conditions->rated_mhz, conditions->slowest_throttled_mhz,
                                 conditions->too_hot        ? "heat"
                                 : conditions->power_capped ? "its power cap"
                                                            : "a hardware slowdown",
                                 conditions->too_hot ? "let it cool, or check its cooling"
                                 : conditions->power_capped
                                     ? "compare times only with runs under the same cap"
                                     : "check its power supply"));
    if (conditions->disturbed)
        JB_PUSH(arena, results->warnings,
                jb_string_printf(arena,
                                 "another process is taking turns on this GPU, so "
                                 "times may be too long; "
                                 "find it with nvidia-smi, or pick an idle GPU with --device"));
}
