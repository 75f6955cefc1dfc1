// A line of flags, from its text to the compiler's options.
#include "fuzz.h"

#include "compile/flags.h"
#include "spec/flags.h"

static void translate(jb_arena *arena, jb_strings words)
{
    JB_EACH (word, words)
        REQUIRE(**word, "an empty flag");
    jb_flags flags = jb_flags_read(arena, words, "tests/cases");
    jb_strings options = {0}, notes = {0};
    jb_flags_for_nvrtc(arena, flags, &options, &notes);
    JB_EACH (flag, flags)
        REQUIRE(*jb_flag_text(arena, flag), flag->written);
}

FUZZ(arena, input)
{
    const char *text = AS_TEXT(arena, input);
    jb_place place = {&(jb_document){"fuzz", text}, 1, 1};
    jb_strings items = {0}, of_string = {0}, of_list_item = {0};
    jb_error error;
    bool ok = jb_flags_split(arena, text, place, &items, &error);
    JB_EACH (item, items)
        ok = ok && jb_flags_add(arena, &of_string, *item, place, &error);
    if (ok)
        translate(arena, of_string);
    if (jb_flags_add(arena, &of_list_item, text, place, &error))
        translate(arena, of_list_item);
}
