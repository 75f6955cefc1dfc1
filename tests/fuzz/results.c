// A results file: what opens can be written, and what is written opens and stays the same.
#include "fuzz.h"

#include "results/file.h"

static const char *write_out(jb_arena *arena, const jb_results *results)
{
    char *text;
    size_t size;
    FILE *stream = jb_memory_checked(open_memstream(&text, &size));
    jb_results_write(stream, results);
    REQUIRE(fclose(stream) == 0, "cannot write to memory");
    const char *copy = jb_string_copy(arena, text);
    free(text);
    return copy;
}

FUZZ(arena, input)
{
    jb_results results, again;
    jb_error error;
    if (!jb_results_parse(arena, "fuzz.json", input, &results, &error))
        return;
    const char *text = write_out(arena, &results);
    REQUIRE(jb_results_parse(arena, "again.json", (jb_bytes){text, strlen(text)}, &again, &error),
            error.message);
    REQUIRE(strcmp(write_out(arena, &again), text) == 0, text);
}
