#include "capture/listing.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "binary/symbols.h"
#include "report/grid.h"
#include "report/plain.h"
#include "report/words.h"

enum { MOST_KERNELS = 20, MOST_SHAPES = 3, LONGEST_NAME = 240 };

const char *jb_dimensions_text(jb_arena *arena, const int64_t dimensions[3])
{
    if (dimensions[2] != 1)
        return jb_string_printf(arena, "[%" PRId64 ", %" PRId64 ", %" PRId64 "]", dimensions[0],
                                dimensions[1], dimensions[2]);
    if (dimensions[1] != 1)
        return jb_string_printf(arena, "[%" PRId64 ", %" PRId64 "]", dimensions[0], dimensions[1]);
    return jb_string_printf(arena, "%" PRId64, dimensions[0]);
}

static void print_kernel(jb_arena *arena, const jb_terminal *terminal,
                         const jb_kernel_tally *kernel, double total_ns, bool all)
{
    const char *name = jb_plain_line(arena, jb_symbol_name(arena, kernel->symbol));
    size_t shown = all ? strlen(name) : jb_plain_fit(name, LONGEST_NAME);
    fprintf(terminal->stream, "%10s %5.1f%% %9" PRId64 "  %.*s%s\n",
            jb_words_time(arena, (double)kernel->nanoseconds / 1e3),
            100 * (double)kernel->nanoseconds / total_ns, kernel->launches, (int)shown, name,
            name[shown] ? "..." : "");
    for (size_t i = 0; i < kernel->shapes.count && (all || i < MOST_SHAPES); i++) {
        const jb_tally_row *row = &kernel->shapes.items[i];
        fprintf(terminal->stream, "%27" PRId64 "    grid %s, block %s%s: %s each\n", row->launches,
                jb_dimensions_text(arena, row->shape.grid),
                jb_dimensions_text(arena, row->shape.block),
                row->shape.shared ? jb_string_printf(arena, ", shared %" PRId64, row->shape.shared)
                                  : "",
                jb_words_time(arena, (double)row->nanoseconds / 1e3 / (double)row->launches));
    }
    if (!all && kernel->shapes.count > MOST_SHAPES)
        fprintf(terminal->stream, "%31sand %s\n", "",
                jb_words_plural(arena, kernel->shapes.count - MOST_SHAPES, "more shape"));
}

void jb_tally_print(FILE *stream, const jb_watched *watched, bool all)
{
    jb_arena arena = {0};
    jb_terminal terminal = jb_terminal_for(stream);
    double total_ns = 1e-9;
    JB_EACH (kernel, watched->kernels)
        total_ns += (double)kernel->nanoseconds;
    if (watched->kernels.count > 0)
        fprintf(stream, "\n%10s %6s %9s  %s\n", "GPU time", "share", "launches", "kernel");
    else
        fputs(watched->processes ? "The program launched no kernel.\n"
                                 : "The program never started CUDA.\n",
              stream);
    for (size_t i = 0; i < watched->kernels.count && (all || i < MOST_KERNELS); i++)
        print_kernel(&arena, &terminal, &watched->kernels.items[i], total_ns, all);
    if (!all && watched->kernels.count > MOST_KERNELS)
        fprintf(stream, "and %s; --all shows everything\n",
                jb_words_plural(&arena, watched->kernels.count - MOST_KERNELS, "more kernel"));
    if (watched->is_cut_short)
        jb_terminal_paragraph(&terminal, JB_TONE_DOUBTFUL, 0,
                              "A process was killed, left through _exit or is still running, so "
                              "its last launches may be missing.");
    jb_arena_free(&arena);
}

static json_t *json_of_dimensions(const int64_t dimensions[3])
{
    return jb_memory_checked(json_pack("[III]", (json_int_t)dimensions[0],
                                       (json_int_t)dimensions[1], (json_int_t)dimensions[2]));
}

static json_t *json_of_sums(int64_t launches, int64_t nanoseconds)
{
    return jb_memory_checked(json_pack("{sIsf}", "launches", (json_int_t)launches, "total_us",
                                       (double)nanoseconds / 1e3));
}

void jb_tally_write_json(FILE *stream, const jb_watched *watched)
{
    jb_arena arena = {0};
    json_t *whole = jb_memory_checked(json_object()), *kernels = jb_memory_checked(json_array());
    JB_EACH (kernel, watched->kernels) {
        json_t *own = json_of_sums(kernel->launches, kernel->nanoseconds),
               *shapes = jb_memory_checked(json_array());
        jb_json_set(own, "name", jb_json_string(jb_symbol_name(&arena, kernel->symbol)));
        jb_json_set(own, "symbol", jb_json_string(kernel->symbol));
        JB_EACH (row, kernel->shapes) {
            json_t *shape = json_of_sums(row->launches, row->nanoseconds);
            jb_json_set(shape, "grid", json_of_dimensions(row->shape.grid));
            jb_json_set(shape, "block", json_of_dimensions(row->shape.block));
            jb_json_set(shape, "shared", json_integer(row->shape.shared));
            jb_json_append(shapes, shape);
        }
        jb_json_set(own, "shapes", shapes);
        jb_json_append(kernels, own);
    }
    jb_json_set(whole, "complete", json_boolean(!watched->is_cut_short));
    jb_json_set(whole, "kernels", kernels);
    jb_json_print_to(stream, whole, JB_JSON_FLAGS);
    fputc('\n', stream);
    jb_arena_free(&arena);
}
