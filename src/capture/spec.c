#include "capture/spec.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "binary/fatbin.h"
#include "binary/symbols.h"
#include "capture/buffers.h"
#include "capture/listing.h"
#include "init/yaml.h"
#include "report/plain.h"

// A library's module may hold thousands of kernels.
static bool is_packed(const jb_captured *captured)
{
    return captured->cubin.size > 1 << 20;
}

const char *jb_captured_code_file(const jb_captured *captured)
{
    return is_packed(captured) ? "original.fatbin" : "original.cubin";
}

// From the spec's folder if it lies in or beside that, so that the two can move together.
static const char *locate_source(jb_arena *arena, const char *source, const char *folder)
{
    const char *path = jb_path_join(arena, jb_path_real(arena, jb_path_folder(arena, source)),
                                    jb_path_name(source)),
               *parent = jb_path_folder(arena, jb_path_real(arena, folder));
    size_t length = strlen(parent);
    return length > 1 && jb_string_starts(path, parent) && path[length] == '/'
               ? jb_string_printf(arena, "..%s", path + length)
               : path;
}

static void write_head(jb_text *spec, const jb_captured *captured, const jb_spec_order *order)
{
    jb_arena *arena = spec->arena;
    const char *bare = jb_name_bare(arena, jb_symbol_signature(arena, captured->recording.symbol));
    JB_EACH (comment, order->comments)
        jb_text_printf(spec, "# %s\n", jb_plain_line(arena, *comment));
    jb_text_printf(spec, "name: %s\n",
                   *bare ? jb_yaml_scalar(arena, jb_string_printf(arena, "%.60s", bare))
                         : "captured");
    bool has_source = captured->source && !order->variants;
    if (has_source)
        jb_text_printf(spec, "source: %s\n",
                       jb_yaml_text(arena, locate_source(arena, captured->source, order->folder)));
    jb_text_printf(
        spec, "kernel: %s\n",
        jb_yaml_text(arena, order->variants ? captured->recording.symbol : captured->kernel));
    if (captured->arch.suffix)
        jb_text_printf(spec, "arch: %s\n", captured->arch.name);
    jb_strings flags = {0};
    JB_EACH (flag, captured->flags)
        JB_PUSH(arena, flags, jb_yaml_text(arena, *flag));
    if (has_source && flags.count > 0)
        jb_text_printf(spec, "flags: [%s]\n", jb_strings_join(arena, flags, ", "));
}

static void write_launch(jb_text *spec, const jb_launch *launch)
{
    jb_arena *arena = spec->arena;
    jb_text_printf(spec, "launch: {grid: %s, block: %s", jb_dimensions_text(arena, launch->grid),
                   jb_dimensions_text(arena, launch->block));
    if (launch->shared)
        jb_text_printf(spec, ", shared: %" PRId64, launch->shared);
    if (launch->cluster[0])
        jb_text_printf(spec, ", cluster: %s", jb_dimensions_text(arena, launch->cluster));
    if (launch->carveout >= 0)
        jb_text_printf(spec, ", carveout: %d", launch->carveout);
    jb_text_printf(spec, "%s}\n", launch->cooperative ? ", cooperative: true" : "");
}

static void write_variants(jb_text *spec, const jb_captured *captured, const jb_spec_order *order)
{
    const double patience = 10, usual_timeout = 10, least_timeout = 2;
    double timeout = ceil(patience * captured->recording.seconds);
    if (order->variants) {
        jb_text_printf(spec, "measure: {samples: 1, timer: events, timeout: %.0fs}\nvariants:\n%s",
                       fmax(timeout, least_timeout), order->variants);
        return;
    }
    if (timeout > usual_timeout)
        jb_text_printf(spec, "measure: {timeout: %.0fs}\n", timeout);
    jb_text_printf(spec,
                   "variants:\n  - {name: original, binary: %s} # the program's own machine code\n",
                   jb_captured_code_file(captured));
    if (captured->source)
        jb_text_add(spec, "  - {name: source}\n");
}

static bool write_all(jb_arena *arena, const jb_layout *layout, const jb_spec_order *order,
                      jb_error *error)
{
    const jb_captured *captured = layout->captured;
    jb_text spec = {.arena = arena}, args = {.arena = arena};
    jb_buffer_writer buffers = {&args,           order->folder, order->typing, !captured->source,
                                order->variants, error};
    write_head(&spec, captured, order);
    JB_EACH (piece, layout->pieces)
        if (!jb_buffer_write(&buffers, *piece))
            return false;
    jb_strings pass = jb_values_write(&args, layout, order->typing);
    if (args.length > 0)
        jb_text_printf(&spec, "args:\n%s", args.data);
    jb_text_printf(&spec, "pass: [%s]\n", jb_strings_join(arena, pass, ", "));
    write_launch(&spec, &captured->recording.launch);
    write_variants(&spec, captured, order);
    const char *code = jb_path_join(arena, order->folder, jb_captured_code_file(captured));
    return (jb_file_exists(code) ||
            jb_file_write(code,
                          is_packed(captured)
                              ? jb_fatbin_pack(arena, captured->cubin, &captured->arch)
                              : captured->cubin,
                          error)) &&
           jb_file_write(jb_path_join(arena, order->folder, JB_CAPTURED_SPEC),
                         (jb_bytes){spec.data, spec.length}, error);
}

bool jb_captured_spec_write(const jb_layout *layout, const jb_spec_order *order, jb_error *error)
{
    jb_arena arena = {0};
    bool ok = write_all(&arena, layout, order, error);
    jb_arena_free(&arena);
    return ok;
}
