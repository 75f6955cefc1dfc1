#include "spec/measure.h"

#include <string.h>

#include "spec/number.h"

const char *const jb_cache_names[] = {"cold", "dirty", "warm", NULL};
const char *const jb_load_names[] = {"burst", "sustained", NULL};
const char *const jb_timer_names[] = {"auto", "cupti", "events", NULL};
const char *const jb_span_names[] = {"gpu", "wall", NULL};
const char *const jb_submit_names[] = {"direct", "graph", NULL};
const char *const jb_copies_names[] = {"none", "pageable", "pinned", NULL};

const jb_measure jb_measure_defaults = {
    .streams = 1, .warmup = -1, .margin = 0.005, .max_time = 2, .timeout = 10};

typedef struct setting {
    const char *name;
    size_t spec_offset, offset;
    const char *const *choices;
    int least, most;
    bool (*parse_real)(const char *text, jb_place place, double *real, jb_error *error);
} setting;

#define SETTING(member, ...)                                                                       \
    {                                                                                              \
#member, offsetof(jb_measure_spec, member), offsetof(jb_measure, member), __VA_ARGS__      \
    }

static const setting settings[] = {
    SETTING(cache, .choices = jb_cache_names),
    SETTING(load, .choices = jb_load_names),
    SETTING(timer, .choices = jb_timer_names),
    SETTING(span, .choices = jb_span_names),
    SETTING(submit, .choices = jb_submit_names),
    SETTING(streams, .least = 1, .most = JB_MOST_STREAMS),
    SETTING(copies, .choices = jb_copies_names),
    SETTING(margin, .parse_real = jb_share_parse),
    SETTING(warmup, .least = 0, .most = JB_MOST_SAMPLES),
    SETTING(samples, .least = 1, .most = JB_MOST_SAMPLES),
    SETTING(max_time, .parse_real = jb_duration_parse),
    SETTING(timeout, .parse_real = jb_duration_parse),
};

static bool parse_setting(const setting *which, const char *text, jb_place place, void *target,
                          jb_error *error)
{
    if (which->parse_real)
        return which->parse_real(text, place, target, error);
    if (which->choices) {
        jb_strings choices = jb_strings_of(which->choices);
        *(int *)target = jb_strings_find(choices, text);
        if (*(int *)target >= 0)
            return true;
        jb_error_set_at(error, place, "'%s' is not a setting of '%s'", text, which->name);
        return jb_hint_nearest(error, text, choices);
    }
    jb_value value;
    int64_t count;
    if (!jb_literal_parse(text, place, &value, error))
        return false;
    if (!jb_value_to_int(value, &count) || count < which->least || count > which->most) {
        jb_error_set_at(error, place, "'%s' must be a whole number from %d to %d, not '%s'",
                        which->name, which->least, which->most, text);
        return JB_HINT(error, "write a number, $name for an axis, or $(expression)");
    }
    *(int *)target = (int)count;
    return true;
}

bool jb_measure_evaluate(const jb_measure_spec *spec, jb_environment *environment,
                         jb_measure *measure, jb_error *error)
{
    *measure = jb_measure_defaults;
    for (size_t i = 0; spec && i < JB_COUNT(settings); i++) {
        const jb_template *pattern =
            *(jb_template *const *)((const char *)spec + settings[i].spec_offset);
        jb_value text = {0};
        if (pattern && !jb_template_expand(pattern, environment, &text, error))
            return false;
        if (pattern && text.kind == JB_VALUE_WORD &&
            !parse_setting(&settings[i], text.word, pattern->place,
                           (char *)measure + settings[i].offset, error))
            return false;
    }
    return true;
}

jb_settings jb_measure_settings(jb_arena *arena, const jb_measure *measure)
{
    jb_settings all = {0};
    for (const setting *which = settings; which < settings + JB_COUNT(settings); which++) {
        const void *at = (const char *)measure + which->offset;
        jb_value value = {0};
        if (which->parse_real)
            value = jb_value_real(*(const double *)at);
        else if (which->choices)
            value = jb_value_word(which->choices[*(const int *)at]);
        else if (*(const int *)at >= which->least)
            value = jb_value_int(*(const int *)at);
        JB_PUSH(arena, all, (jb_setting){which->name, value});
    }
    return all;
}

// Caches of code, constants and addresses outlive an L2 flush, so a sample must follow the point
// itself, not a rival. One execution leaves the L2 a fifth short of what it settles to. All of that
// comes to a few microseconds, which is well inside a long kernel's margin.
int jb_measure_rehearsals(const jb_measure *measure, double seconds)
{
    const double negligible_seconds = 20e-6;
    const int warming = 4;
    bool is_long = seconds * measure->margin > negligible_seconds;
    if (measure->cache == JB_CACHE_WARM)
        return is_long ? 1 : warming;
    return !is_long;
}
