#include "report/identical.h"

#include "report/words.h"

typedef struct twins {
    jb_strings names;
    bool ran; // or else they were only compiled, and their arguments are unknown
    const jb_problem_group *problem;
    jb_strings problems; // where the same names are twins
} twins;

typedef JB_LIST(twins *) twins_list;

// Points that ran name their twin. Of those only compiled, just builds for one arch can be
// compared.
static bool find_key(jb_arena *arena, const jb_result *point, jb_hash *key)
{
    *key = jb_hash_of_string(point->identical_to ? point->identical_to : point->id);
    if (point->status != JB_STATUS_COMPILED || !point->build || !point->build->code_hash ||
        point->build->code_bytes <= 0)
        return point->status == JB_STATUS_OK;
    *key = jb_hash_of_string(point->build->code_hash);
    jb_hash_add_string(key, point->variant);
    jb_hash_add_string(key, point->arch);
    JB_EACH (param, point->params)
        jb_hash_add_string(key, jb_value_text(arena, param->value));
    return true;
}

// In the order of the plan, so that each problem names the same twins alike.
static twins_list find_twins(jb_arena *arena, const jb_spec_group *spec)
{
    jb_map problem_of = {0}, by_key = {0};
    twins_list all = {0};
    JB_EACH (problem, spec->problems)
        JB_EACH (point, problem->points)
            if ((*point)->status != JB_STATUS_PLANNED)
                jb_map_put(arena, &problem_of, jb_hash_of_string((*point)->id), problem);
    JB_EACH (point, spec->points) {
        jb_hash key;
        if (!find_key(arena, *point, &key))
            continue;
        const jb_problem_group *problem = jb_map_get(&problem_of, jb_hash_of_string((*point)->id));
        jb_hash_add_int(&key, problem - spec->problems.items);
        twins *set = jb_map_get(&by_key, key);
        if (!set) {
            set = JB_NEW(arena, twins);
            *set = (twins){.ran = (*point)->status == JB_STATUS_OK, .problem = problem};
            jb_map_put(arena, &by_key, key, set);
            JB_PUSH(arena, all, set);
        }
        const char *name = jb_result_label(arena, spec, *point, false);
        if (set->names.count == 0 || !jb_string_equal(name, set->names.items[0]))
            JB_PUSH(arena, set->names, name);
    }
    return all;
}

static const char *describe(jb_arena *arena, const jb_spec_group *spec, const twins *set)
{
    const char *where =
        set->problems.count >= spec->problems.count
            ? ""
            : jb_string_printf(arena, " at %s", jb_words_list(arena, set->problems));
    return jb_string_printf(arena, "%s have identical machine code%s%s.",
                            jb_words_list(arena, set->names), set->ran ? " and launch" : "", where);
}

jb_strings jb_identical_sentences(jb_arena *arena, const jb_spec_group *spec)
{
    twins_list all = find_twins(arena, spec), distinct = {0};
    jb_map by_names = {0};
    JB_EACH (each, all) {
        if ((*each)->names.count < 2)
            continue;
        jb_hash key = {0};
        jb_hash_add_strings(&key, (*each)->names);
        twins *first = jb_map_get(&by_names, key);
        if (!first) {
            first = *each;
            jb_map_put(arena, &by_names, key, first);
            JB_PUSH(arena, distinct, first);
        }
        JB_PUSH(arena, first->problems, jb_problem_label(arena, spec, (*each)->problem));
    }
    jb_strings sentences = {0};
    JB_EACH (set, distinct)
        JB_PUSH(arena, sentences, describe(arena, spec, *set));
    return sentences;
}
