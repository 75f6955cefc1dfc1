#include "report/calls.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MOST_NAMED = 5, LONGEST_NAME = 60 };

static int by_share(const void *a, const void *b)
{
    double first = ((const jb_launched_record *)a)->share,
           second = ((const jb_launched_record *)b)->share;
    return (first < second) - (first > second);
}

// A library's template arguments can fill a page.
static void add_kernel(jb_text *text, const jb_launched_record *kernel)
{
    size_t length = strlen(kernel->name), plain = strcspn(kernel->name, "<");
    if (length > LONGEST_NAME && plain < length)
        jb_text_printf(text, "%.*s<...>", (int)plain, kernel->name);
    else
        jb_text_add(text, kernel->name);
    if (kernel->launches > 1)
        jb_text_printf(text, " %" PRId64 " times", kernel->launches);
    jb_text_printf(text, " (%.0f%%)", 100 * kernel->share);
}

static const char *describe(jb_arena *arena, const jb_spec_group *spec, const jb_result *point)
{
    size_t count = point->call->kernels.count;
    jb_launched_record *kernels =
        jb_arena_copy(arena, point->call->kernels.items, count * sizeof *kernels);
    qsort(kernels, count, sizeof *kernels, by_share);
    jb_text text = {.arena = arena};
    jb_text_printf(&text, "%s launched ", jb_result_full_label(arena, spec, point));
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        jb_text_add(&text, i > 0 ? ", " : "");
        add_kernel(&text, &kernels[i]);
    }
    if (count > MOST_NAMED)
        jb_text_printf(&text, " and %zu more", count - MOST_NAMED);
    jb_text_add(&text, ".");
    return text.data;
}

jb_strings jb_call_sentences(jb_arena *arena, const jb_spec_group *spec)
{
    jb_strings sentences = {0};
    JB_EACH (point, spec->points)
        if ((*point)->time_us && (*point)->call && (*point)->call->kernels.count > 0)
            JB_PUSH(arena, sentences, describe(arena, spec, *point));
    return sentences;
}
