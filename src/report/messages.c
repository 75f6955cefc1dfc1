#include "report/messages.h"

#include "report/plain.h"
#include "report/verdict.h"
#include "results/parity.h"

enum { MOST_NAMED = 3 };

typedef struct gathering {
    jb_message message;
    jb_strings names; // the first few
    size_t count;
} gathering;

typedef struct gatherings {
    jb_arena *arena;
    jb_map by_text;
    JB_LIST(gathering *) all;
} gatherings;

static gathering *gathering_of(gatherings *list, jb_message message)
{
    message.text = message.text ? message.text : "";
    jb_hash key = jb_hash_of_string(message.text);
    jb_hash_add_string(&key, message.label);
    gathering *group = jb_map_get(&list->by_text, key);
    if (!group) {
        group = JB_NEW(list->arena, gathering);
        group->message = message;
        jb_map_put(list->arena, &list->by_text, key, group);
        JB_PUSH(list->arena, list->all, group);
    }
    return group;
}

static void gather(gatherings *list, jb_message message, const char *name)
{
    gathering *group = gathering_of(list, message);
    if (group->count++ < MOST_NAMED)
        JB_PUSH(list->arena, group->names, jb_plain_line(list->arena, name));
}

static const char *name_gathering(jb_arena *arena, const gathering *group)
{
    const char *names = jb_strings_join(arena, group->names, "; ");
    return group->count > MOST_NAMED
               ? jb_string_printf(arena, "%s; and %zu more", names, group->count - MOST_NAMED)
               : names;
}

static void gather_failures(gatherings *list, const jb_spec_group *spec, bool findings)
{
    JB_EACH (each, spec->points) {
        const jb_result *point = *each;
        if (point->status > JB_STATUS_OK && jb_status_is_finding(point->status) == findings)
            gather(list,
                   (jb_message){jb_status_names[point->status], findings, NULL, point->message},
                   jb_result_label(list->arena, spec, point, true));
        if (findings && point->regression)
            gather(list, (jb_message){"regression", true, NULL, point->regression},
                   jb_result_label(list->arena, spec, point, true));
        if (findings && jb_result_is_weak(point))
            gather(list, (jb_message){"weak", true, NULL, point->verify->weak},
                   jb_result_label(list->arena, spec, point, true));
        if (findings && (jb_result_fails_parity(point) || jb_result_lacks_parity(point)))
            gather(list,
                   (jb_message){jb_string_printf(list->arena, "parity %s", point->parity->verdict),
                                true, NULL, jb_verdict_of_parity(list->arena, point)},
                   jb_result_label(list->arena, spec, point, true));
    }
}

static jb_messages list_messages(const gatherings *list)
{
    jb_messages messages = {0};
    JB_EACH (group, list->all) {
        (*group)->message.whom = name_gathering(list->arena, *group);
        JB_PUSH(list->arena, messages, (*group)->message);
    }
    return messages;
}

jb_messages jb_messages_of_failures(jb_arena *arena, const jb_spec_group *spec)
{
    gatherings list = {.arena = arena};
    gather_failures(&list, spec, true);
    gather_failures(&list, spec, false);
    return list_messages(&list);
}

jb_messages jb_messages_gather(jb_arena *arena, const jb_spec_group *spec,
                               jb_message (*say)(jb_arena *arena, const jb_result *point))
{
    gatherings list = {.arena = arena};
    JB_EACH (point, spec->points) {
        jb_message message = say(arena, *point);
        if (message.text)
            gather(&list, message, jb_result_label(arena, spec, *point, true));
    }
    return list_messages(&list);
}

// The warnings that each of the points has. Those that failed or were skipped are left aside.
static jb_strings common_warnings(jb_arena *arena, jb_result_list points)
{
    jb_strings common = {0};
    bool first = true;
    JB_EACH (point, points) {
        if ((*point)->status > JB_STATUS_OK)
            continue;
        if (first)
            JB_EACH (warning, (*point)->warnings)
                JB_PUSH(arena, common, *warning);
        first = false;
        size_t kept = 0;
        JB_EACH (warning, common)
            if (jb_strings_find((*point)->warnings, *warning) >= 0)
                common.items[kept++] = *warning;
        common.count = kept;
    }
    return common;
}

static void gather_warnings(gatherings *list, const jb_spec_group *spec, const char *label,
                            jb_strings warnings, jb_strings said)
{
    JB_EACH (warning, warnings)
        if (jb_strings_find(said, *warning) < 0)
            gather(list, (jb_message){.text = *warning},
                   *label && label != spec->name
                       ? jb_string_printf(list->arena, "%s %s", spec->name, label)
                       : spec->name);
}

jb_strings jb_messages_of_warnings(jb_arena *arena, const jb_groups *groups)
{
    gatherings list = {.arena = arena};
    JB_EACH (spec, groups->specs) {
        jb_strings of_spec = common_warnings(arena, spec->points);
        gather_warnings(&list, spec, "", of_spec, (jb_strings){0});
        JB_EACH (problem, spec->problems) {
            jb_strings of_problem = common_warnings(arena, problem->points);
            gather_warnings(&list, spec, jb_problem_label(arena, spec, problem), of_problem,
                            of_spec);
            JB_EACH (point, problem->points)
                if ((*point)->warnings.count > 0)
                    gather_warnings(&list, spec, jb_result_label(arena, spec, *point, true),
                                    (*point)->warnings, of_problem.count ? of_problem : of_spec);
        }
    }
    jb_strings sentences = {0};
    JB_EACH (group, list.all)
        JB_PUSH(arena, sentences,
                jb_string_printf(arena, "%s: %s", name_gathering(arena, *group),
                                 (*group)->message.text));
    return sentences;
}
