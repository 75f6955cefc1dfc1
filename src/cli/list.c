#include <stdio.h>
#include <string.h>

#include "cli/bundled.h"
#include "cli/cli.h"
#include "report/grid.h"

// The first sentence, cut at a word if it is longer than `room`.
static const char *abridge(jb_arena *arena, const char *description, size_t room)
{
    static const char ellipsis[] = "...";
    const char *stop = strstr(description, ". ");
    size_t line = strcspn(description, "\n"),
           length = stop ? (size_t)(stop - description) + 1 : line;
    length = length < line ? length : line;
    if (length <= room)
        return jb_string_slice(arena, description, length);
    const char *gap = memrchr(description, ' ', room - strlen(ellipsis));
    return jb_string_printf(arena, "%.*s%s", gap ? (int)(gap - description) : 0, description,
                            ellipsis);
}

// The completion scripts take the names from the indented lines.
bool jb_command_list(jb_invocation *invocation, bool *finding, jb_error *error)
{
    enum { WIDEST_NAME = 40, MARGINS = 4 };
    jb_arena *arena = &invocation->arena;
    jb_bundle bundle;
    size_t width = 0;
    *finding = false;
    if (!jb_bundle_find(arena, &bundle, error))
        return false;
    JB_EACH (each, bundle.specs)
        if (strlen(each->name) > width && strlen(each->name) <= WIDEST_NAME)
            width = strlen(each->name);
    printf("In %s:\n\n", jb_string_printable(arena, bundle.folder));
    JB_EACH (each, bundle.specs) {
        jb_spec *spec;
        if (!jb_spec_load(arena, each->path, NULL, &spec, error))
            return false;
        printf("  %-*s  %s\n", (int)width, jb_string_printable(arena, each->name),
               abridge(arena, spec->description ? spec->description : "",
                       JB_TERMINAL_WIDTH - MARGINS - width));
    }
    puts("\n'jitbench run NAME' runs one from any folder.");
    return true;
}
