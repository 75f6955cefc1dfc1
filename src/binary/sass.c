#include "binary/sass.h"

#include <string.h>

#include "binary/symbols.h"

// Writes an instruction or a label, and adds the functions that it names to `functions`.
static void write_sass_line(jb_text *out, const char *line, jb_strings *functions)
{
    const char *address_end = jb_string_starts(line, "/*") ? strstr(line, "*/") : NULL;
    if (jb_string_starts(line, ".L_x_"))
        jb_text_add(out, ".L:\n");
    if (!address_end)
        return;
    line = address_end + 2 + strspn(address_end + 2, " ");
    const char *target = strstr(line, "`(");
    target = target ? target + 2 : line + strlen(line);
    size_t length = strcspn(target, ")");
    const char *name = jb_string_slice(out->arena, target, length),
               *last = strrchr(name, '$'); // a function inside a kernel is $kernel$function
    if (jb_string_starts(name, ".L_x_"))
        name = ".L";
    else if (*name && !last)
        jb_strings_add_once(out->arena, functions, name);
    jb_text_printf(out, "    %.*s%s%s\n", (int)(target - line), line,
                   jb_symbol_name(out->arena, last ? last + 1 : name), target + length);
}

const char *jb_sass_normalise(jb_arena *arena, const char *listing, const char *symbol)
{
    jb_text out = {.arena = arena};
    jb_strings functions = {0};
    JB_PUSH(arena, functions, symbol);
    for (size_t i = 0; i < functions.count; i++) {
        const char *function = functions.items[i],
                   *at = strstr(listing, jb_string_printf(arena, "\t.text.%s,", function));
        if (at)
            jb_text_printf(&out, "%s:\n", jb_symbol_name(arena, function));
        while (at && (at = strchr(at, '\n')) && !jb_string_starts(at, "\n//---")) {
            at += 1 + strspn(at + 1, " \t");
            write_sass_line(&out, jb_string_slice(arena, at, strcspn(at, "\n")), &functions);
        }
    }
    return jb_text_string(&out);
}
