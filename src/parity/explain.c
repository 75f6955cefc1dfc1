#include "parity/explain.h"

#include <string.h>

// What a compiler makes of one flag: whether it gets it, or something near it.
static bool reaches(jb_arena *arena, jb_compiler compiler, const jb_flag *flag)
{
    jb_flags alone = {JB_CLONE(arena, flag), 1, 0};
    jb_strings options = {0}, notes = {0};
    if (compiler == JB_COMPILER_NVCC)
        return jb_flags_for_nvcc(arena, alone, &notes).count > 0;
    jb_flags_for_nvrtc(arena, alone, &options, &notes);
    return options.count > 0;
}

static const char *effective_value(jb_arena *arena, jb_compiler compiler, jb_flags flags,
                                   const char *key)
{
    const jb_flag *given = jb_setting_find(arena, flags, key);
    return given && !reaches(arena, compiler, given) ? "dropped"
                                                     : jb_setting_value(arena, flags, key);
}

static void add_keys(jb_arena *arena, jb_flags flags, jb_strings *keys)
{
    JB_EACH (flag, flags) {
        const char *key = jb_setting_key(arena, flag);
        if (!jb_flag_is_host_only(flag))
            jb_strings_add_once(arena, keys, key);
    }
}

static void list_settings(jb_arena *arena, jb_flags own, const jb_side *side, const jb_cause *cause,
                          jb_parity_record *record)
{
    jb_strings keys = {0};
    for (const char *const *key = jb_main_settings; *key; key++)
        JB_PUSH(arena, keys, *key);
    add_keys(arena, own, &keys);
    add_keys(arena, side->flags, &keys);
    JB_EACH (key, keys) {
        bool known = side->all_known || jb_strings_find(side->recorded, *key) >= 0,
             found = cause && jb_strings_find(cause->keys, *key) >= 0;
        const char *theirs =
            known || found
                ? effective_value(arena, JB_COMPILER_NVCC, found ? cause->flags : side->flags, *key)
                : NULL;
        JB_PUSH(arena, record->flags,
                (jb_parity_flag_record){*key, effective_value(arena, JB_COMPILER_NVRTC, own, *key),
                                        theirs});
    }
}

static void note_unmatched(jb_arena *arena, jb_flags flags, jb_compiler other, const char *name,
                           jb_parity_record *record)
{
    jb_strings unmatched = {0};
    JB_EACH (flag, flags)
        if (!jb_flag_is_host_only(flag) && !reaches(arena, other, flag))
            JB_PUSH(arena, unmatched, flag->written);
    if (unmatched.count > 0)
        JB_PUSH(arena, record->notes,
                jb_string_printf(arena, "%s has no equivalent of %s.", name,
                                 jb_strings_join(arena, unmatched, " ")));
}

// The flags that have one of these keys, as words.
static jb_strings words_for(jb_arena *arena, jb_flags flags, jb_strings keys)
{
    return jb_settings_words(arena, jb_settings_adopt(arena, (jb_flags){0}, flags, keys));
}

static const char *join(jb_arena *arena, jb_strings words)
{
    return jb_strings_join(arena, words, " ");
}

static void name_cause(jb_arena *arena, jb_flags own, const jb_cause *cause,
                       jb_parity_record *record)
{
    jb_strings ours = words_for(arena, own, cause->keys),
               theirs = words_for(arena, cause->flags, cause->keys);
    if (ours.count == 0)
        record->cause =
            jb_string_printf(arena, "nvcc has %s and NVRTC does not.", join(arena, theirs));
    else if (theirs.count == 0)
        record->cause =
            jb_string_printf(arena, "NVRTC has %s and nvcc does not.", join(arena, ours));
    else
        record->cause = jb_string_printf(arena, "nvcc has %s where NVRTC has %s.",
                                         join(arena, theirs), join(arena, ours));
    record->cause_flags = theirs;
    JB_EACH (word, ours)
        JB_PUSH(arena, record->cause_flags, *word);
}

static void name_fix(jb_arena *arena, jb_flags own, const jb_cause *cause, jb_parity_record *record)
{
    jb_strings replaced = words_for(arena, own, cause->for_nvrtc);
    record->add_to_nvrtc = words_for(arena, cause->flags, cause->for_nvrtc);
    record->add_to_nvcc = words_for(arena, own, cause->for_nvcc);
    jb_text fix = {.arena = arena};
    if (record->add_to_nvrtc.count > 0)
        jb_text_printf(&fix, "Add %s to NVRTC's flags", join(arena, record->add_to_nvrtc));
    if (replaced.count > 0)
        jb_text_printf(&fix, " in place of %s", join(arena, replaced));
    if (record->add_to_nvcc.count > 0)
        jb_text_printf(&fix, "%s %s to nvcc's flags", fix.length ? ", and" : "Add",
                       join(arena, record->add_to_nvcc));
    jb_text_add(&fix, ".");
    record->fix = fix.data;
}

// Differences between known settings, where the code shows none.
static void note_harmless(jb_arena *arena, jb_parity_record *record)
{
    jb_strings names = {0};
    JB_EACH (flag, record->flags)
        if (flag->nvcc && strcmp(flag->nvrtc, flag->nvcc) != 0 &&
            strcmp(flag->nvrtc, "dropped") != 0 && strcmp(flag->nvcc, "dropped") != 0)
            JB_PUSH(arena, names, flag->name);
    if (names.count > 0)
        JB_PUSH(arena, record->notes,
                jb_string_printf(arena, "The sides differ in %s, which leaves this code as it is.",
                                 jb_strings_join(arena, names, ", ")));
}

void jb_explain_flags(jb_arena *arena, jb_flags own, const jb_side *side, const jb_cause *cause,
                      jb_parity_record *record)
{
    list_settings(arena, own, side, cause, record);
    note_unmatched(arena, own, JB_COMPILER_NVCC, "nvcc", record);
    note_unmatched(arena, side->flags, JB_COMPILER_NVRTC, "NVRTC", record);
    if (!cause) {
        note_harmless(arena, record);
        return;
    }
    if (cause->keys.count == 0)
        return;
    name_cause(arena, own, cause, record);
    name_fix(arena, own, cause, record);
    if (!cause->reproduced)
        JB_PUSH(
            arena, record->notes,
            "That difference is certain and changes the code, but recompiling did not reproduce "
            "nvcc's side exactly, so something else may differ too.");
}
