#include "capture/launch.h"

#include <string.h>

#include "base/file.h"
#include "binary/symbols.h"
#include "binary/variables.h"
#include "compile/prebuilt.h"

typedef struct opening {
    jb_arena *arena;
    const char *folder;
    jb_name_match match;
    jb_captured *captured;
    jb_error *error;
} opening;

static bool map_file(const opening *o, const char *path, jb_bytes *contents)
{
    if (!jb_file_map(path, contents, o->error))
        return false;
    JB_PUSH(o->arena, o->captured->mapped, *contents);
    return true;
}

static bool map_part(const opening *o, const char *name, jb_bytes *contents)
{
    return map_file(o, jb_recording_path(o->arena, o->folder, o->match, name), contents);
}

static bool is_zero(const uint8_t *bytes, size_t size)
{
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

// One that holds the addresses of functions or variables gets them anew from the loader.
static void describe_variable(jb_arena *arena, const jb_module_variable *variable, bool is_fresh,
                              jb_captured_block *block)
{
    const uint8_t *initial = variable->initial.size == block->bytes ? variable->initial.data : NULL;
    if (is_fresh && variable->is_relocated)
        block->before = block->after;
    else if (is_fresh)
        block->before = initial ? initial : jb_arena_alloc(arena, block->bytes, 1);
    bool is_initial = initial ? memcmp(block->before, initial, block->bytes) == 0
                              : is_zero(block->before, block->bytes);
    block->variable = jb_symbol_plain(arena, variable->symbol);
    block->is_set = (!is_initial && !variable->is_relocated) ||
                    memcmp(block->before, block->after, block->bytes) != 0;
}

static bool open_blocks(const opening *o)
{
    jb_captured *captured = o->captured;
    jb_bytes before, after;
    jb_variables variables;
    if (!map_part(o, "before", &before) || !map_part(o, "after", &after))
        return false;
    jb_variables_list(o->arena, captured->cubin, &variables);
    JB_EACH (recorded, captured->recording.blocks) {
        jb_captured_block block = {
            recorded->address, recorded->bytes,
            recorded->is_fresh ? NULL : (const uint8_t *)before.data + recorded->offset,
            (const uint8_t *)after.data + recorded->offset};
        JB_EACH (variable, variables)
            if (jb_string_equal(variable->symbol, recorded->variable))
                describe_variable(o->arena, variable, recorded->is_fresh, &block);
        if (block.variable || !recorded->variable)
            JB_PUSH(o->arena, captured->blocks, block);
    }
    JB_EACH (texture, captured->recording.textures) {
        jb_bytes texels;
        if (!map_file(o, jb_texels_path(o->arena, o->folder, o->match, texture->handle), &texels))
            return false;
        JB_PUSH(o->arena, captured->texels, texels.data);
    }
    return true;
}

// Its C++ name, unless that is long or could be another's.
static const char *name_in_cubin(jb_arena *arena, const jb_cubin *cubin, const char *symbol)
{
    enum { LONGEST_NAME = 80 };
    const char *name = jb_symbol_name(arena, symbol);
    bool is_plain = strlen(name) <= LONGEST_NAME && !strpbrk(name, "({") &&
                    jb_symbols_match(arena, jb_cubin_kernels(arena, cubin), name).count == 1;
    return is_plain ? name : symbol;
}

static bool open_cubin(const opening *o)
{
    jb_captured *captured = o->captured;
    const jb_recording *recording = &captured->recording;
    jb_cubin *cubin;
    jb_resources resources;
    jb_hash unused;
    if (!map_part(o, "cubin", &captured->cubin) ||
        !jb_cubin_read(o->arena, captured->cubin, &cubin, o->error))
        return false;
    jb_cubin_describe(cubin, recording->symbol, &resources, &unused);
    jb_type_facts_list parameters = jb_prebuilt_parameters(o->arena, cubin, recording->symbol);
    bool agrees = parameters.count == recording->parameters.count &&
                  (resources.registers < 0 || resources.registers == recording->registers);
    for (size_t i = 0; agrees && i < parameters.count; i++) {
        agrees = parameters.items[i].size == (int64_t)recording->parameters.items[i].size;
        JB_PUSH(o->arena, captured->parameters, (jb_field){.facts = parameters.items[i]});
    }
    captured->arch = jb_cubin_arch(cubin);
    captured->kernel = name_in_cubin(o->arena, cubin, recording->symbol);
    return agrees || JB_FAIL(o->error, JB_EXIT_FINDING,
                             "the launch was not captured: the machine code that the driver showed "
                             "is another kernel's of the same name");
}

static bool read_source(const opening *o, const jb_request *source)
{
    jb_captured *captured = o->captured;
    jb_request request = *source;
    jb_strings variables = {0};
    jb_source_kernel kernel = {0};
    request.arch = captured->arch;
    JB_EACH (block, captured->blocks)
        if (block->is_set)
            JB_PUSH(o->arena, variables, block->variable);
    if (!jb_source_kernel_read(o->arena, &request, captured->recording.symbol, variables, &kernel,
                               o->error))
        return false;
    bool agrees = kernel.parameters.count == captured->parameters.count;
    for (size_t i = 0; agrees && i < kernel.parameters.count; i++)
        agrees = kernel.parameters.items[i].facts.size == captured->parameters.items[i].facts.size;
    if (!agrees) {
        jb_error_set(o->error, JB_EXIT_FINDING,
                     "in %s, '%s' takes other parameters than the program's", source->source.path,
                     kernel.name);
        return JB_HINT(o->error, "name the file that the program was built from, with its --flags");
    }
    const jb_field *variable = kernel.variables.items;
    JB_EACH (block, captured->blocks) {
        if (!block->is_set)
            continue;
        if (!variable->facts.pointer)
            block->element = jb_element_of(variable->facts.scalar);
        variable++;
    }
    captured->kernel = kernel.name;
    captured->source = source->source.path;
    captured->flags = kernel.flags;
    captured->parameters = kernel.parameters;
    return true;
}

bool jb_captured_open(jb_arena *arena, const char *folder, jb_name_match match,
                      const jb_request *source, jb_captured *captured, jb_error *error)
{
    opening o = {arena, folder, match, captured, error};
    const char *path = jb_recording_path(arena, folder, match, "recording");
    *captured = (jb_captured){0};
    if (!jb_file_exists(path))
        return JB_FAIL(
            error, JB_EXIT_FINDING,
            "the launch was not captured: the program ended during it, or there is no room in %s",
            jb_path_folder(arena, folder));
    if (!jb_record_load(arena, path, &jb_recording_shape, &captured->recording, error))
        return false;
    if (captured->recording.refusal)
        return JB_FAIL(error, JB_EXIT_FINDING, "the launch was not captured: %s",
                       captured->recording.refusal);
    return open_cubin(&o) && open_blocks(&o) && (!source || read_source(&o, source));
}

void jb_captured_close(jb_captured *captured)
{
    JB_EACH (contents, captured->mapped)
        jb_file_unmap(*contents);
    captured->mapped.count = 0;
}

const jb_field *jb_field_at(const jb_field *parameter, size_t at)
{
    JB_EACH (field, parameter->fields)
        if (at - (size_t)field->facts.offset < (size_t)field->facts.size)
            return jb_field_at(field, at);
    return parameter;
}
