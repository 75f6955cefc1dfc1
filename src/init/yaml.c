#include "init/yaml.h"

#include <string.h>

#include "source/words.h"

const char *jb_spec_name(jb_arena *arena, jb_strings *names, const char *wanted)
{
    static const char reserved[] = "i null NULL Null True TRUE False FALSE and or not device id "
                                   "variant arch flag_set spec uniform normal randint";
    while (jb_words_have(reserved, wanted, strlen(wanted)) || jb_strings_find(*names, wanted) >= 0)
        wanted = jb_string_printf(arena, "%s_", wanted);
    JB_PUSH(arena, *names, wanted);
    return wanted;
}

const char *jb_yaml_scalar(jb_arena *arena, const char *text)
{
    jb_text quoted = {.arena = arena};
    bool is_plain =
        *text && *text != ' ' && !jb_string_starts(text, "- ") && strcasecmp(text, "null") != 0;
    for (const char *at = text; *at; at++) {
        is_plain &=
            jb_is_name_part(*at) || strchr("$.- ", *at) || (*text == '-' && strchr("=+/", *at));
        jb_text_printf(&quoted, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    }
    return is_plain ? text : jb_string_printf(arena, "\"%s\"", jb_text_string(&quoted));
}

const char *jb_yaml_text(jb_arena *arena, const char *text)
{
    jb_text doubled = {.arena = arena};
    for (; *text; text++)
        jb_text_printf(&doubled, "%s%c", *text == '$' ? "$" : "", *text);
    return jb_yaml_scalar(arena, jb_text_string(&doubled));
}
