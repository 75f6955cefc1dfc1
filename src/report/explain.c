#include "report/explain.h"

#include "report/plain.h"
#include "report/section.h"
#include "results/explain.h"

static void add_counts(jb_text *text, const jb_explain_record *record)
{
    jb_strings kinds = {0};
    JB_EACH (kind, record->kinds)
        JB_PUSH(text->arena, kinds,
                jb_string_printf(text->arena, "%s %s", kind->name,
                                 jb_value_text(text->arena, kind->value)));
    if (!record->listing || kinds.count == 0)
        return;
    jb_text_separate(text, "\n");
    jb_text_printf(text, "In %s: %s.", record->listing, jb_strings_join(text->arena, kinds, ", "));
}

// Under `run`, a cause is the slower one's.
static const char *list_findings(jb_arena *arena, const jb_result *point, const jb_result *other)
{
    const jb_explain_record *record = point->explain;
    bool was_timed = point->time_us,
         is_faster = other && jb_result_cost(point) < jb_result_cost(other);
    jb_text text = {.arena = arena};
    JB_EACH (cause, record->causes) {
        jb_text_separate(&text, "\n");
        jb_text_printf(&text, "%s%s: %s.", is_faster ? "Avoids " : "", cause->cause,
                       cause->evidence);
    }
    if (record->bound) {
        jb_text_separate(&text, "\n");
        jb_text_printf(&text, "Bound by %s: %s.", record->bound->by, record->bound->evidence);
    }
    JB_EACH (note, record->notes) {
        jb_text_separate(&text, "\n");
        jb_text_add(&text, *note ? *note : "");
    }
    if (!was_timed && (!record->against || record->causes.count > 0))
        add_counts(&text, record);
    return jb_text_string(&text);
}

static const char *make_title(jb_arena *arena, const jb_spec_group *spec, const jb_result *point,
                              const jb_result *other, bool with_sizes)
{
    const char *label = jb_result_label(arena, spec, point, with_sizes);
    if (other)
        label = jb_string_printf(arena, "%s against %s", label,
                                 jb_result_label(arena, spec, other, false));
    return jb_plain_line(arena, label);
}

// As the table has them, with each problem's leader first.
static jb_result_list list_explained(jb_arena *arena, const jb_spec_group *spec)
{
    jb_result_list points = {0};
    JB_EACH (problem, spec->problems)
        JB_EACH (point, problem->points)
            if ((*point)->explain)
                JB_PUSH(arena, points, *point);
    return points;
}

jb_explanations jb_explanations_of(jb_arena *arena, const jb_spec_group *spec, size_t most)
{
    jb_explanations all = {0};
    jb_result_list points = list_explained(arena, spec);
    if (points.count == 0)
        return all;
    jb_map index = jb_index_make(arena, spec->points), said = {0};
    size_t hidden = 0;
    JB_EACH (each, points) {
        const jb_result *point = *each;
        const jb_explain_record *record = point->explain;
        const jb_result *other = record->against ? jb_index_find(&index, record->against) : NULL;
        const char *findings = list_findings(arena, point, other);
        jb_hash key = jb_hash_of_string(make_title(arena, spec, point, other, false));
        jb_hash_add_string(&key, findings);
        jb_hash_add_string(&key, record->diff);
        if (jb_map_get(&said, key) || (!*findings && !record->diff))
            continue;
        jb_map_put(arena, &said, key, *each);
        if (all.count < most)
            JB_PUSH(arena, all,
                    (jb_explanation){make_title(arena, spec, point, other, true), findings,
                                     record->diff});
        else
            hidden++;
    }
    if (hidden > 0)
        JB_PUSH(arena, all,
                (jb_explanation){jb_report_left_out(arena, hidden, "more explanation")});
    return all;
}
