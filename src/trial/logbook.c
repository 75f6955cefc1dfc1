#include "trial/logbook.h"

#include <math.h>

// A throttle reason counts only if the clock really fell by this much.
static const double NOTABLE_SLOWDOWN = 0.97;

static const struct jb_throttle {
    const char *cause, *advice;
} throttles[JB_THROTTLE_COUNT] = {
    [JB_THROTTLE_RELIABILITY] = {"its limit on voltage",
                                 "compare times only with runs on this card"},
    [JB_THROTTLE_BOARD] = {"a limit of its board", "compare times only with runs on this card"},
    [JB_THROTTLE_HARDWARE] = {"a hardware slowdown", "check its power supply"},
    [JB_THROTTLE_POWER] = {"its power cap", "kernels that run back to back may rank otherwise, and "
                                            "'measure: {load: sustained}' times them so"},
    [JB_THROTTLE_HEAT] = {"heat", "let it cool, or check its cooling"},
};

void jb_logbook_warn(jb_logbook *book, const char *warning)
{
    jb_mutex_lock(&book->lock);
    if (jb_strings_find(book->warnings, warning) < 0)
        JB_PUSH(&book->arena, book->warnings, jb_string_copy(&book->arena, warning));
    jb_mutex_unlock(&book->lock);
}

// The host's clock is named only where no problem has a timer on the GPU.
void jb_logbook_note_timer(jb_logbook *book, const char *name)
{
    jb_mutex_lock(&book->lock);
    if (!book->timer || jb_string_equal(book->timer, "host"))
        book->timer = name;
    else if (!jb_string_equal(name, "host") && !jb_string_equal(name, book->timer))
        book->timer = "mixed";
    jb_mutex_unlock(&book->lock);
}

static void widen(jb_range_record *range, double value)
{
    *range = (jb_range_record){fmin(range->min, value), fmax(range->max, value)};
}

void jb_logbook_note_reading(jb_logbook *book, const jb_gpu_reading *reading,
                             const jb_gpu_description *gpu)
{
    if (!reading->valid)
        return;
    jb_mutex_lock(&book->lock);
    if (!book->ranges)
        book->ranges =
            JB_CLONE(&book->arena,
                     (&(jb_conditions_record){{NAN, NAN}, {NAN, NAN}, {NAN, NAN}, {NAN, NAN}}));
    widen(&book->ranges->sm_clock_mhz, reading->sm_clock_mhz);
    widen(&book->ranges->memory_clock_mhz, reading->memory_clock_mhz);
    widen(&book->ranges->power_w, reading->power_w);
    widen(&book->ranges->temperature_c, reading->temperature_c);
    book->shared |= reading->other_processes > 0;
    book->disturbed |= reading->interrupted;
    book->rated_mhz = gpu->sm_clock_khz / 1e3;
    if (reading->throttle && reading->sm_clock_mhz < NOTABLE_SLOWDOWN * book->rated_mhz) {
        if (!book->throttle || reading->sm_clock_mhz < book->slowest_throttled_mhz)
            book->slowest_throttled_mhz = reading->sm_clock_mhz;
        if (!book->throttle || &throttles[reading->throttle] > book->throttle)
            book->throttle = &throttles[reading->throttle];
    }
    jb_mutex_unlock(&book->lock);
}

void jb_logbook_record(jb_logbook *book, jb_results *results)
{
    if (book->throttle)
        jb_logbook_warn(book,
                        jb_string_printf(&book->arena,
                                         "the GPU was throttled from %.0f to %.0f MHz by %s; %s",
                                         book->rated_mhz, book->slowest_throttled_mhz,
                                         book->throttle->cause, book->throttle->advice));
    if (book->disturbed)
        jb_logbook_warn(book, "another process is taking turns on this GPU, so times may be too "
                              "long; find it with nvidia-smi, or pick an idle GPU with --device");
    results->warnings = book->warnings;
    results->environment.timer = book->timer;
    results->environment.conditions = book->ranges;
}
