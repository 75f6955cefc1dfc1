#include "binary/cubin.h"

#include <string.h>

#include "binary/footprint.h"
#include "binary/symbols.h"

enum {
    ENTRY_POINT_MARK = 0x10, // in a symbol's st_other
    RESERVED_SHARED_BYTES =
        1024, // the driver's part of a linked kernel's shared section, from sm_90 on
};

const jb_resources jb_resources_unknown = {-1, -1, -1, -1, -1};

bool jb_cubin_read(jb_arena *arena, jb_bytes image, jb_cubin **cubin, jb_error *error)
{
    *cubin = JB_NEW(arena, jb_cubin);
    return jb_sections_read(arena, image, *cubin) ||
           JB_FAIL(error, JB_EXIT_USAGE, "it is not a cubin, or it is damaged");
}

int jb_cubin_capability(const jb_cubin *cubin)
{
    return cubin->capability;
}

jb_strings jb_cubin_kernels(jb_arena *arena, const jb_cubin *cubin)
{
    jb_strings kernels = {0};
    JB_EACH (symbol, cubin->symbols)
        if (jb_elf_symbol_is_function(cubin, symbol) && symbol->st_other & ENTRY_POINT_MARK)
            JB_PUSH(arena, kernels, jb_elf_symbol_name(cubin, symbol));
    return kernels;
}

jb_bytes jb_cubin_section(const jb_cubin *cubin, const char *name)
{
    const jb_section *found = jb_section_find(cubin, name, "");
    return found ? found->contents : (jb_bytes){0};
}

bool jb_cubin_is_relocatable(const jb_cubin *cubin)
{
    return cubin->relocatable;
}

// Each tool's note ends with four strings: its name, its version, its build and its options.
jb_ptxas_note jb_cubin_ptxas_note(jb_arena *arena, const jb_cubin *cubin)
{
    static const char tool[] = "\0ptxas";
    jb_bytes notes = jb_cubin_section(cubin, ".note.nv.tkinfo");
    const char *at = notes.size ? memmem(notes.data, notes.size, tool, sizeof tool) : NULL;
    if (!at)
        return (jb_ptxas_note){0};
    const char *end = (const char *)notes.data + notes.size, *strings[3];
    at += sizeof tool;
    for (size_t i = 0; i < JB_COUNT(strings); i++) {
        if (!memchr(at, '\0', (size_t)(end - at)))
            return (jb_ptxas_note){0};
        strings[i] = jb_string_printable(arena, at);
        at += strlen(at) + 1;
    }
    return (jb_ptxas_note){strings[0], strings[2]};
}

jb_arch jb_cubin_arch(const jb_cubin *cubin)
{
    jb_arena scratch = {0};
    const char *options = jb_cubin_ptxas_note(&scratch, cubin).options,
               *named = jb_string_printf(&scratch, "-arch sm_%d", cubin->capability),
               *found = options ? strstr(options, named) : NULL;
    char suffix = cubin->accelerated ? 'a' : '\0';
    if (found)
        suffix = found[strlen(named)];
    jb_arena_free(&scratch);
    if (suffix != 'a' && suffix != 'f')
        suffix = '\0';
    return jb_arch_make(cubin->capability, suffix, false);
}

// The 16-bit value of a record in the kernel's own .nv.info, or 0.
static int find_kernel_attribute(const jb_cubin *cubin, const char *symbol, int kind)
{
    const jb_section *info = jb_section_find(cubin, ".nv.info.", symbol);
    jb_bytes rest = info ? info->contents : (jb_bytes){0};
    for (jb_attribute attribute; jb_attribute_next(&rest, &attribute);) {
        uint16_t value;
        if (attribute.kind != kind || attribute.value.size != sizeof value)
            continue;
        memcpy(&value, attribute.value.data, sizeof value);
        return value;
    }
    return 0;
}

int jb_cubin_parameter_bytes(const jb_cubin *cubin, const char *symbol)
{
    return find_kernel_attribute(cubin, symbol, JB_ATTRIBUTE_PARAMETER_BYTES);
}

jb_parameter_sizes jb_cubin_parameter_sizes(jb_arena *arena, const jb_cubin *cubin,
                                            const char *symbol)
{
    enum { SIZE_SHIFT = 18, LARGE_SIZE_MASK = 0xffff };
    jb_parameter_sizes sizes = {0};
    const jb_section *info = jb_section_find(cubin, ".nv.info.", symbol);
    jb_bytes rest = info ? info->contents : (jb_bytes){0};
    for (jb_attribute attribute; jb_attribute_next(&rest, &attribute);) {
        struct {
            uint32_t unused;
            uint16_t position, offset;
            uint32_t packed;
        } record;
        bool is_large = attribute.kind == JB_ATTRIBUTE_LARGE_PARAMETER;
        if ((attribute.kind != JB_ATTRIBUTE_PARAMETER && !is_large) ||
            attribute.value.size != sizeof record)
            continue;
        memcpy(&record, attribute.value.data, sizeof record);
        while (sizes.count <= record.position)
            JB_PUSH(arena, sizes, 0);
        sizes.items[record.position] =
            is_large ? record.packed & LARGE_SIZE_MASK : record.packed >> SIZE_SHIFT;
    }
    return sizes;
}

int jb_cubin_register_limit(const jb_cubin *cubin, const char *symbol)
{
    enum { NO_LIMIT = 255 };
    int limit = find_kernel_attribute(cubin, symbol, JB_ATTRIBUTE_REGISTER_LIMIT);
    return limit >= NO_LIMIT ? 0 : limit;
}

// The number in the record {symbol, number} of .nv.info, or -1.
static int64_t find_attribute(const jb_cubin *cubin, int kind, const Elf64_Sym *symbol)
{
    jb_bytes rest = jb_cubin_section(cubin, ".nv.info");
    for (jb_attribute attribute; jb_attribute_next(&rest, &attribute);) {
        uint32_t pair[2];
        if (attribute.kind != kind || attribute.value.size != sizeof pair)
            continue;
        memcpy(pair, attribute.value.data, sizeof pair);
        if (pair[0] == symbol - cubin->symbols.items)
            return pair[1] == UINT32_MAX ? -1 : (int64_t)pair[1];
    }
    return -1;
}

static int64_t static_shared_bytes(const jb_cubin *cubin, const char *name)
{
    const jb_section *shared = jb_section_find(cubin, ".nv.shared.", name);
    int64_t size = shared ? (int64_t)(shared->header.sh_size & INT64_MAX) : 0;
    bool has_reserve =
        cubin->capability >= 90 && !cubin->relocatable && size >= RESERVED_SHARED_BYTES;
    return has_reserve ? size - RESERVED_SHARED_BYTES : size;
}

void jb_cubin_describe(const jb_cubin *cubin, const char *name, jb_resources *resources,
                       jb_hash *code_hash)
{
    const Elf64_Sym *kernel = jb_elf_function_find(cubin, name);
    *resources = jb_resources_unknown;
    *code_hash = (jb_hash){0};
    if (!kernel)
        return;
    jb_footprint footprint = jb_footprint_of(cubin, kernel);
    int64_t frame = find_attribute(cubin, JB_ATTRIBUTE_FRAME_BYTES, kernel),
            stack = find_attribute(cubin, JB_ATTRIBUTE_STACK_BYTES, kernel);
    resources->registers = find_attribute(cubin, JB_ATTRIBUTE_REGISTERS, kernel);
    resources->stack_bytes = stack > frame ? stack : frame;
    resources->shared_bytes = static_shared_bytes(cubin, name);
    resources->code_bytes = footprint.code_bytes;
    *code_hash = footprint.hash;
    jb_hash_add_int(code_hash, resources->registers);
    jb_hash_add_int(code_hash, resources->stack_bytes);
    jb_hash_add_int(code_hash, resources->shared_bytes);
}

static void hash_data_section(const jb_cubin *cubin, const jb_section *data, jb_hash *hash)
{
    jb_arena scratch = {0};
    jb_relocations pointers =
        jb_section_relocations(&scratch, cubin, (size_t)(data - cubin->sections.items));
    jb_hash_add(hash, data->contents.data, data->contents.size);
    JB_EACH (pointer, pointers) {
        const Elf64_Sym *target = &cubin->symbols.items[ELF64_R_SYM(pointer->r_info)];
        jb_hash_add_int(hash, (int64_t)pointer->r_offset);
        jb_hash_add_int(hash, pointer->r_addend);
        jb_hash_add_string(hash, jb_symbol_plain(&scratch, jb_elf_symbol_name(cubin, target)));
    }
    jb_arena_free(&scratch);
}

jb_hash jb_cubin_data_hash(const jb_cubin *cubin)
{
    static const char *const names[] = {".nv.constant3", ".nv.global.init"};
    jb_hash hash = {0};
    for (size_t i = 0; i < JB_COUNT(names); i++) {
        const jb_section *data = jb_section_find(cubin, names[i], "");
        jb_hash_add_int(&hash, data != NULL);
        if (data)
            hash_data_section(cubin, data, &hash);
    }
    return hash;
}
