#include "report/words.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_NAMED = 3 };

const char *jb_words_figure(jb_arena *arena, double value)
{
    if (!isfinite(value))
        return "";
    double size = fabs(value);
    if (size >= 1e9 || (size > 0 && size < 1e-4))
        return jb_string_printf(arena, "%.2e", value);
    static const struct {
        double from;
        int decimals;
    } steps[] = {{999.95, 0}, {99.995, 1}, {0.1, 2}, {1e-3, 4}, {0, 6}};
    size_t step = 0;
    while (size > 0 && size < steps[step].from)
        step++;
    return jb_string_printf(arena, "%.*f", steps[step].decimals, value);
}

const char *jb_words_time(jb_arena *arena, double microseconds)
{
    if (!isfinite(microseconds))
        return "";
    if (microseconds < 999.95)
        return jb_string_printf(arena, "%s us", jb_words_figure(arena, microseconds));
    if (microseconds >= 1e9)
        return jb_string_printf(arena, "%s s", jb_words_figure(arena, microseconds / 1e6));
    double scaled = microseconds / (microseconds < 1e6 ? 1e3 : 1e6);
    return jb_string_printf(arena, "%.*f %s", 1 + (scaled < 100) + (scaled < 10), scaled,
                            microseconds < 1e6 ? "ms" : "s");
}

const char *jb_words_prefixed(jb_arena *arena, double value)
{
    const char *prefix = " kMGTP";
    for (; value >= 999.95 && prefix[1]; prefix++)
        value /= 1e3;
    return isfinite(value) ? jb_string_printf(arena, "%s%.*s", jb_words_figure(arena, value),
                                              *prefix != ' ', prefix)
                           : "";
}

const char *jb_words_energy(jb_arena *arena, double joules)
{
    if (!isfinite(joules))
        return "";
    const char *const *unit = (const char *const[]){"J", "mJ", "uJ", NULL};
    for (; joules < 1 && unit[1]; unit++)
        joules *= 1e3;
    return jb_string_printf(arena, "%s %s", jb_words_figure(arena, joules), *unit);
}

const char *jb_words_plural(jb_arena *arena, size_t count, const char *noun)
{
    return jb_string_printf(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *jb_words_error(jb_arena *arena, double relative)
{
    if (isnan(relative))
        return "";
    return relative == 0 ? "0" : jb_string_printf(arena, "%.1e", relative);
}

const char *jb_words_count(jb_arena *arena, int64_t count)
{
    return count < 0 ? "" : jb_string_printf(arena, "%" PRId64, count);
}

const char *jb_words_change(jb_arena *arena, double ratio)
{
    double percent = 100 * (ratio - 1), size = fabs(percent);
    if (!isfinite(ratio))
        return "";
    return ratio >= 2 ? jb_string_printf(arena, "%sx", jb_words_figure(arena, ratio))
                      : jb_string_printf(arena, "%+.*f%%", size < 1 ? 2 : 1, percent);
}

bool jb_words_is_factor(double ratio)
{
    return ratio >= 1.1 || ratio <= 1 / 1.1;
}

const char *jb_words_gap(jb_arena *arena, double ratio)
{
    double percent = fabs(100 * (ratio - 1));
    if (!(ratio > 0) || !isfinite(ratio))
        return "";
    return jb_words_is_factor(ratio)
               ? jb_string_printf(arena, "%sx", jb_words_figure(arena, fmax(ratio, 1 / ratio)))
               : jb_string_printf(arena, "%.*f%%", percent < 1 ? 2 : 1, percent);
}

const char *jb_words_comparison(jb_arena *arena, const jb_versus_record *versus)
{
    bool has_direction =
        versus->verdict == JB_VERDICT_FASTER || versus->verdict == JB_VERDICT_SLOWER;
    return jb_string_printf(arena, "%s %s",
                            (has_direction ? jb_words_gap : jb_words_change)(arena, versus->ratio),
                            jb_verdict_names[versus->verdict]);
}

const char *jb_words_list(jb_arena *arena, jb_strings names)
{
    size_t named = names.count > MOST_NAMED + 1 ? MOST_NAMED : names.count - 1;
    const char *last = names.count > MOST_NAMED + 1
                           ? jb_string_printf(arena, "%zu more", names.count - named)
                           : *JB_LAST(names);
    return named == 0
               ? last
               : jb_string_printf(arena, "%s and %s",
                                  jb_strings_join(arena, (jb_strings){names.items, named, 0}, ", "),
                                  last);
}

// NULL if none of the points ran.
static const char *describe_verification(jb_arena *arena, jb_result_list points, size_t ok)
{
    static const char *const kinds[] = {"expect", "file", "reference", "baseline", "none", NULL};
    static const char *const phrases[] = {"verified against 'expect'",
                                          "verified against a file",
                                          "verified against the reference",
                                          "compared only with the baseline's output",
                                          "unverified, for lack of an 'expect' or a 'reference'",
                                          "timed as a yardstick, unverified",
                                          "weak: the check could not have failed"};
    enum { YARDSTICK = JB_COUNT(phrases) - 2, WEAK };
    size_t counts[JB_COUNT(phrases)] = {0};
    JB_EACH (point, points) {
        int kind = (*point)->status == JB_STATUS_OK && (*point)->verify
                       ? jb_strings_find(jb_strings_of(kinds), (*point)->verify->against)
                       : -1;
        if (kind >= 0 && (*point)->yardstick)
            kind = YARDSTICK;
        if (jb_result_is_weak(*point))
            kind = WEAK;
        if (kind >= 0)
            counts[kind]++;
    }
    jb_text text = {.arena = arena};
    for (size_t i = 0; i < JB_COUNT(phrases); i++) {
        if (counts[i] == 0)
            continue;
        if (counts[i] == ok)
            return phrases[i];
        jb_text_separate(&text, "; ");
        jb_text_printf(&text, "%zu %s", counts[i], phrases[i]);
    }
    return text.data;
}

const char *jb_words_statuses(jb_arena *arena, jb_result_list points)
{
    size_t counts[JB_STATUS_COUNT] = {0};
    JB_EACH (point, points)
        counts[(*point)->status]++;
    const char *verification = describe_verification(arena, points, counts[JB_STATUS_OK]);
    jb_text text = {.arena = arena};
    for (int status = 0; status < JB_STATUS_COUNT; status++) {
        if (counts[status] == 0)
            continue;
        jb_text_separate(&text, ", ");
        jb_text_printf(&text, "%zu %s", counts[status], jb_status_names[status]);
        if (status == JB_STATUS_OK && verification)
            jb_text_printf(&text, " (%s)", verification);
    }
    return jb_text_string(&text);
}

const char *jb_words_constants(jb_arena *arena, const jb_spec_group *spec)
{
    jb_text text = {.arena = arena};
    JB_EACH (axis, spec->axes) {
        jb_value value = jb_result_axis(spec->points.items[0], axis);
        if (axis->varies || value.kind == JB_VALUE_NONE || jb_axis_is_default(axis, value))
            continue;
        jb_text_separate(&text, " ");
        jb_text_printf(&text, "%s=%s", axis->name, jb_value_label(arena, value));
    }
    return text.data;
}

// NULL if no time was read that way with its overhead taken off.
static const char *describe_method(jb_arena *arena, const jb_results *results, const char *method,
                                   const char *name)
{
    double least = INFINITY, most = 0;
    JB_EACH (point, results->points) {
        const jb_time_record *time = (*point)->time_us;
        if (time && time->subtracted > 0 && jb_string_equal(time->method, method)) {
            least = fmin(least, time->subtracted);
            most = fmax(most, time->subtracted);
        }
    }
    if (most == 0)
        return NULL;
    return most - least < 0.1
               ? jb_string_printf(arena, "%s less %.1f us", name, most)
               : jb_string_printf(arena, "%s less %.1f to %.1f us", name, least, most);
}

const char *jb_words_timer(jb_arena *arena, const jb_results *results)
{
    const char *timer = results->environment.timer;
    const char *serial = describe_method(arena, results, "serial", "serial records"),
               *events = describe_method(arena, results, "events", "events");
    if (timer && (serial || events))
        return jb_string_printf(arena, "%s (large grids: %s%s%s)", timer, serial ? serial : "",
                                serial && events ? ", " : "", events ? events : "");
    return jb_string_equal(timer, "events") ? "events (times include the events' overhead)" : timer;
}

const char *jb_words_environment(jb_arena *arena, const jb_results *results)
{
    const jb_environment_record *environment = &results->environment;
    const char *const parts[][2] = {{"", environment->gpu},
                                    {"driver ", environment->driver},
                                    {"NVRTC ", environment->nvrtc},
                                    {"nvcc ", environment->nvcc},
                                    {"timer: ", jb_words_timer(arena, results)}};
    jb_text text = {.arena = arena};
    for (size_t i = 0; i < JB_COUNT(parts); i++) {
        if (parts[i][1]) {
            jb_text_separate(&text, ", ");
            jb_text_printf(&text, "%s%s", parts[i][0], parts[i][1]);
        }
    }
    return text.data;
}
