// A .cu file, through preparation and through init.
#include "fuzz.h"

#include "init/init.h"
#include "source/prepare.h"

static size_t count_lines(const char *text)
{
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

// With no folder to search, it opens no file.
FUZZ(arena, input)
{
    const char *text = AS_TEXT(arena, input), *spec;
    for (int mode = 0; mode < 2; mode++) {
        jb_prepare_input how = {.text = text,
                                .path = "fuzz.cu",
                                .wanted = "advance; Body;",
                                .only_wanted = mode,
                                .default_device = mode && input.size % 2};
        jb_device_code prepared = jb_prepare(arena, &how);
        REQUIRE(count_lines(prepared.text) == count_lines(text), prepared.text);
        REQUIRE(jb_prepare_explain(&prepared, text), text);
    }
    jb_error error;
    jb_source source = {.path = "fuzz.cu", .text = text};
    if (jb_init_write(arena, &source, input.size % 3 ? NULL : "k<int, 2>", &spec, &error))
        REQUIRE(*spec, text);
}
