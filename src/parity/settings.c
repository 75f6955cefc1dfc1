#include "parity/settings.h"

#include <ctype.h>
#include <string.h>

const char *const jb_main_settings[] = {
    "-use_fast_math", "-fmad", "-ftz", "-prec-div", "-prec-sqrt",
    "-maxrregcount",  "-G",    "-std", NULL};

static const struct usual_value {
    const char *key, *plain, *fast;
} usual_values[] = {
    {"-fmad", "true", "true"},         {"-ftz", "false", "true"},
    {"-prec-div", "true", "false"},    {"-prec-sqrt", "true", "false"},
    {"-maxrregcount", "none", "none"}, {"-std", "c++17", "c++17"},
    {"-rdc", "false", "false"},        {"-Ofc", "0", "0"},
    {"-Xptxas=-O", "3", "3"},
};

static bool is_macro(const jb_flag *flag)
{
    return flag->value && (strcmp(flag->name, "-D") == 0 || strcmp(flag->name, "-U") == 0);
}

static bool is_for_ptxas(const jb_flag *flag)
{
    return flag->value && strcmp(flag->name, "-Xptxas") == 0;
}

static bool is_level(const char *option)
{
    return jb_string_starts(option, "-O") && isdigit((unsigned char)option[2]);
}

static bool is_one_of_many(const jb_flag *flag)
{
    static const char *const names[] = {"-I",         "-isystem", "-include", "-L",       "-l",
                                        "-Xcompiler", "-Xlinker", "-Xfatbin", "-Xcudafe", NULL};
    return jb_strings_find(jb_strings_of(names), flag->name) >= 0 ||
           jb_string_starts(flag->name, "-diag-");
}

const char *jb_setting_key(jb_arena *arena, const jb_flag *flag)
{
    if (is_macro(flag))
        return jb_string_printf(arena, "-D%.*s", (int)strcspn(flag->value, "=("), flag->value);
    if (is_for_ptxas(flag))
        return jb_string_printf(arena, "-Xptxas=%.*s",
                                is_level(flag->value) ? 2 : (int)strcspn(flag->value, "="),
                                flag->value);
    return is_one_of_many(flag) ? jb_flag_text(arena, flag) : flag->name;
}

const jb_flag *jb_setting_find(jb_arena *arena, jb_flags flags, const char *key)
{
    for (size_t i = flags.count; i-- > 0;)
        if (strcmp(jb_setting_key(arena, &flags.items[i]), key) == 0)
            return &flags.items[i];
    return NULL;
}

static const char *given_value(const jb_flag *flag)
{
    if (!flag->value || is_one_of_many(flag))
        return "on";
    if (!is_macro(flag) && !is_for_ptxas(flag))
        return flag->value;
    const char *equals = strchr(flag->value, '=');
    if (strcmp(flag->name, "-U") == 0)
        return "off";
    if (equals)
        return equals + 1;
    if (is_macro(flag))
        return "1";
    return is_level(flag->value) ? flag->value + 2 : "on";
}

const char *jb_setting_value(jb_arena *arena, jb_flags flags, const char *key)
{
    const jb_flag *given = jb_setting_find(arena, flags, key);
    if (given)
        return given_value(given);
    for (size_t i = 0; i < JB_COUNT(usual_values); i++)
        if (strcmp(usual_values[i].key, key) == 0)
            return jb_setting_find(arena, flags, "-use_fast_math") ? usual_values[i].fast
                                                                   : usual_values[i].plain;
    return "off";
}

static const char *spell(jb_arena *arena, const char *key, const char *value)
{
    if (strcmp(key, "-use_fast_math") == 0)
        return "--use_fast_math";
    if (strcmp(value, "on") == 0)
        return key;
    return jb_string_printf(arena, "%s%s%s", key, strcmp(key, "-Xptxas=-O") == 0 ? "" : "=", value);
}

jb_flags jb_setting_change(jb_arena *arena, jb_flags flags, const char *key, const char *value)
{
    if (strcmp(jb_setting_value(arena, flags, key), value) == 0)
        return flags;
    jb_flags changed = jb_settings_adopt(arena, flags, (jb_flags){0}, (jb_strings){&key, 1, 0});
    if (strcmp(jb_setting_value(arena, changed, key), value) == 0)
        return changed;
    const char *word = spell(arena, key, value);
    jb_flags added = jb_flags_read(arena, (jb_strings){&word, 1, 0}, NULL);
    JB_EACH (flag, added)
        JB_PUSH(arena, changed, *flag);
    return changed;
}

static const char *given_text(jb_arena *arena, jb_flags flags, const char *key)
{
    const jb_flag *flag = jb_setting_find(arena, flags, key);
    return flag ? jb_flag_text(arena, flag) : NULL;
}

jb_strings jb_settings_differing(jb_arena *arena, jb_flags a, jb_flags b)
{
    jb_strings keys = {0};
    for (size_t i = 0; i < a.count + b.count; i++) {
        const char *key = jb_setting_key(arena, i < a.count ? &a.items[i] : &b.items[i - a.count]);
        if (jb_strings_find(keys, key) < 0 &&
            !jb_string_equal(given_text(arena, a, key), given_text(arena, b, key)))
            JB_PUSH(arena, keys, key);
    }
    return keys;
}

jb_flags jb_settings_adopt(jb_arena *arena, jb_flags flags, jb_flags other, jb_strings keys)
{
    jb_flags mixed = {0};
    JB_EACH (flag, flags)
        if (jb_strings_find(keys, jb_setting_key(arena, flag)) < 0)
            JB_PUSH(arena, mixed, *flag);
    JB_EACH (flag, other)
        if (jb_strings_find(keys, jb_setting_key(arena, flag)) >= 0)
            JB_PUSH(arena, mixed, *flag);
    return mixed;
}

jb_strings jb_settings_words(jb_arena *arena, jb_flags flags)
{
    jb_strings words = {0};
    JB_EACH (flag, flags)
        JB_PUSH(arena, words, flag->value ? jb_flag_text(arena, flag) : flag->written);
    return words;
}
