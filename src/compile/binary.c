#include "compile/binary.h"

#include <stdlib.h>
#include <string.h>

static const jb_shape facts_shape = JB_PLAIN_SHAPE(jb_type_facts);

static const jb_shape kernel_shape = JB_STRUCT_SHAPE(
    jb_kernel, JB_ONE(jb_kernel, name, jb_shape_string), JB_ONE(jb_kernel, symbol, jb_shape_string),
    JB_MANY(jb_kernel, parameters, facts_shape), JB_PLAIN(jb_kernel, resources),
    JB_PLAIN(jb_kernel, code_hash));

const jb_shape jb_binary_shape = JB_STRUCT_SHAPE(
    jb_binary, JB_PLAIN(jb_binary, outcome), JB_ONE(jb_binary, message, jb_shape_string),
    JB_ONE(jb_binary, log, jb_shape_string), JB_ONE(jb_binary, compiler, jb_shape_string),
    JB_MANY(jb_binary, options, jb_shape_string), JB_MANY(jb_binary, notes, jb_shape_string),
    JB_ONE(jb_binary, image, jb_shape_bytes), JB_ONE(jb_binary, linked, jb_shape_bytes),
    JB_ONE(jb_binary, link_fault, jb_shape_string), JB_ONE(jb_binary, ptx, jb_shape_string),
    JB_PLAIN(jb_binary, data_hash), JB_MANY(jb_binary, kernels, kernel_shape),
    JB_MANY(jb_binary, layouts, facts_shape), JB_PLAIN(jb_binary, built_by),
    JB_ONE(jb_binary, expansion, jb_shape_string), JB_ONE(jb_binary, unlike_nvcc, jb_shape_string),
    JB_PLAIN(jb_binary, as_written), JB_PLAIN(jb_binary, prebuilt),
    JB_MANY(jb_binary, dependencies, jb_shape_string), JB_PLAIN(jb_binary, dependency_hash),
    JB_PLAIN(jb_binary, compile_ms));

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

jb_resources jb_binary_resources(const jb_binary *binary)
{
    jb_resources all = jb_resources_unknown;
    JB_EACH (kernel, binary->kernels) {
        const jb_resources *own = &kernel->resources;
        all = (jb_resources){
            larger(all.registers, own->registers), larger(all.shared_bytes, own->shared_bytes),
            larger(all.stack_bytes, own->stack_bytes), larger(all.spill_bytes, own->spill_bytes),
            own->code_bytes < 0 ? -1 : larger(all.code_bytes, 0) + own->code_bytes};
    }
    return all;
}

jb_hash jb_binary_code_hash(const jb_binary *binary)
{
    if (binary->kernels.count == 1)
        return binary->kernels.items[0].code_hash;
    jb_hash hash = {0};
    JB_EACH (kernel, binary->kernels)
        jb_hash_add_hash(&hash, kernel->code_hash);
    return hash;
}

void jb_binary_reject(jb_arena *arena, jb_binary *binary)
{
    enum { MOST_LINES = 24, LONGEST_LINE = 400 };
    jb_text message = {.arena = arena};
    bool in_error = false;
    int lines = 0;
    for (const char *at = binary->log; *at && lines < MOST_LINES;) {
        size_t length = strcspn(at, "\n");
        const char *line =
            jb_string_slice(arena, at, length < LONGEST_LINE ? length : LONGEST_LINE);
        if (length > 0 && *line != ' ')
            in_error = (strstr(line, "error") || strstr(line, "fatal")) &&
                       !strstr(line, "detected in the compilation") && !strstr(line, ": warning") &&
                       !jb_string_starts(line, "ptxas info") &&
                       !jb_string_starts(line, "__nv_name_map");
        if (in_error && length > 0) {
            jb_text_separate(&message, "\n");
            jb_text_add(&message, line);
            lines++;
        }
        at += length + (at[length] == '\n');
    }
    binary->message = jb_string_printable(arena, message.data ? message.data
                                                              : jb_string_trim(arena, binary->log));
    bool too_large = jb_string_starts(binary->message, "ptxas") &&
                     (strstr(binary->message, "uses too much shared data") ||
                      strstr(binary->message, "Register allocation failed"));
    binary->outcome = too_large ? JB_BUILD_TOO_LARGE : JB_BUILD_REJECTED;
}

// Only ptxas's log has spills: "0 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads".
static int64_t find_spill_bytes(jb_arena *arena, const char *log, const char *symbol)
{
    static const char before[] = "stack frame, ";
    const char *at = strstr(log, jb_string_printf(arena, "Function properties for %s\n", symbol));
    at = at ? strstr(at, before) : NULL;
    return at ? strtoll(at + strlen(before), NULL, 10) : -1;
}

bool jb_binary_inspect(jb_arena *arena, jb_binary *binary, bool is_ptx, jb_error *error)
{
    jb_cubin *cubin = NULL;
    if (!is_ptx && !jb_cubin_read(arena, binary->image, &cubin, error))
        return false;
    binary->data_hash = cubin ? jb_cubin_data_hash(cubin) : (jb_hash){0};
    JB_EACH (kernel, binary->kernels) {
        kernel->resources = jb_resources_unknown;
        if (is_ptx) {
            kernel->code_hash = jb_hash_of(binary->image.data, binary->image.size);
            jb_hash_add_string(&kernel->code_hash, kernel->symbol);
            continue;
        }
        if (jb_strings_find(jb_cubin_kernels(arena, cubin), kernel->symbol) < 0)
            return JB_FAIL(error, JB_EXIT_FINDING, "'%s' is not a __global__ function with a body",
                           kernel->name);
        jb_cubin_describe(cubin, kernel->symbol, &kernel->resources, &kernel->code_hash);
        kernel->resources.spill_bytes = find_spill_bytes(arena, binary->log, kernel->symbol);
    }
    return true;
}
