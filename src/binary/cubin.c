#include "binary/cubin.h"

#include <gelf.h>
#include <string.h>

enum {
    ENTRY_POINT_MARK = 0x10, // in a symbol's st_other
    SIZED_RECORD = 4,        // a record of .nv.info whose 16-bit value counts the bytes that follow
    ATTRIBUTE_FRAME_BYTES = 0x11,
    ATTRIBUTE_STACK_BYTES = 0x12,
    ATTRIBUTE_PARAMETER_BYTES = 0x19,
    ATTRIBUTE_REGISTER_LIMIT = 0x1b,
    ATTRIBUTE_REGISTERS = 0x2f,
    RESERVED_SHARED_BYTES = 1024, // the driver's part of a kernel's shared section, from sm_90 on
};

const jb_resources jb_resources_unknown = {-1, -1, -1, -1, -1};

typedef struct section {
    const char *name;
    GElf_Shdr header;
    jb_bytes contents; // empty for one that takes no room in the file
} section;

struct jb_cubin {
    JB_LIST(section) sections; // by index
    JB_LIST(Elf64_Sym) symbols;
    jb_bytes symbol_names;
    int capability;
    bool accelerated, relocatable;
};

static bool read_sections(jb_arena *arena, Elf *elf, jb_bytes image, jb_cubin *cubin)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return false;
    JB_PUSH(arena, cubin->sections, (section){.name = ""});
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        section found = {0};
        if (!gelf_getshdr(each, &found.header))
            return false;
        found.name = jb_string_copy(arena, elf_strptr(elf, names, found.header.sh_name));
        size_t offset = found.header.sh_offset, size = found.header.sh_size;
        bool inside = offset <= image.size && size <= image.size - offset;
        // NVIDIA's own section types include more that take no room.
        if (!found.name ||
            (!inside && found.header.sh_type != SHT_NOBITS && found.header.sh_type < SHT_LOPROC))
            return false;
        if (inside && found.header.sh_type != SHT_NOBITS)
            found.contents = (jb_bytes){(const char *)image.data + offset, size};
        JB_PUSH(arena, cubin->sections, found);
    }
    return true;
}

static bool read_symbols(jb_arena *arena, jb_cubin *cubin)
{
    JB_EACH (table, cubin->sections) {
        if (table->header.sh_type != SHT_SYMTAB || table->header.sh_link >= cubin->sections.count)
            continue;
        cubin->symbols.items = jb_arena_copy(arena, table->contents.data, table->contents.size);
        cubin->symbols.count = table->contents.size / sizeof(Elf64_Sym);
        cubin->symbol_names = cubin->sections.items[table->header.sh_link].contents;
        return true;
    }
    return false;
}

static bool is_defined_function(const jb_cubin *cubin, const Elf64_Sym *symbol)
{
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx > 0 &&
           symbol->st_shndx < cubin->sections.count;
}

// Sections that overlap would count the same bytes as code more than once.
static bool code_fits(jb_arena *arena, const jb_cubin *cubin, size_t image_size)
{
    bool *counted = JB_NEW_ARRAY(arena, bool, cubin->sections.count);
    size_t total = 0;
    JB_EACH (symbol, cubin->symbols) {
        if (!is_defined_function(cubin, symbol) || counted[symbol->st_shndx])
            continue;
        counted[symbol->st_shndx] = true;
        total += cubin->sections.items[symbol->st_shndx].contents.size;
    }
    return total <= image_size;
}

bool jb_cubin_read(jb_arena *arena, jb_bytes image, jb_cubin **result, jb_error *error)
{
    enum { ABI_WITH_WIDE_FLAGS = 8, NARROW_FLAG_ACCELERATED = 0x800 };
    jb_cubin *cubin = *result = JB_NEW(arena, jb_cubin);
    char *copy = jb_arena_copy(arena, image.data, image.size);
    Elf *elf = elf_version(EV_CURRENT) != EV_NONE ? elf_memory(copy, image.size) : NULL;
    GElf_Ehdr header;
    bool ok = elf && gelf_getehdr(elf, &header) && header.e_machine == EM_CUDA &&
              header.e_ident[EI_CLASS] == ELFCLASS64 &&
              read_sections(arena, elf, (jb_bytes){copy, image.size}, cubin) &&
              read_symbols(arena, cubin) && code_fits(arena, cubin, image.size);
    if (ok) {
        bool wide = header.e_ident[EI_ABIVERSION] >= ABI_WITH_WIDE_FLAGS;
        cubin->capability = (int)(header.e_flags >> (wide ? 8 : 0) & 0xff);
        cubin->accelerated = !wide && header.e_flags & NARROW_FLAG_ACCELERATED;
        cubin->relocatable = header.e_type == ET_REL;
    }
    elf_end(elf);
    return ok || JB_FAIL(error, JB_EXIT_USAGE, "it is not a cubin, or it is damaged");
}

int jb_cubin_capability(const jb_cubin *cubin)
{
    return cubin->capability;
}

static const char *symbol_name(const jb_cubin *cubin, const Elf64_Sym *symbol)
{
    const char *names = cubin->symbol_names.data;
    size_t size = cubin->symbol_names.size, at = symbol->st_name;
    return at < size && memchr(names + at, '\0', size - at) ? names + at : "";
}

jb_strings jb_cubin_kernels(jb_arena *arena, const jb_cubin *cubin)
{
    jb_strings kernels = {0};
    JB_EACH (symbol, cubin->symbols)
        if (is_defined_function(cubin, symbol) && symbol->st_other & ENTRY_POINT_MARK)
            JB_PUSH(arena, kernels, symbol_name(cubin, symbol));
    return kernels;
}

static const section *find_section(const jb_cubin *cubin, const char *prefix, const char *suffix)
{
    JB_EACH (each, cubin->sections)
        if (jb_string_starts(each->name, prefix) &&
            strcmp(each->name + strlen(prefix), suffix) == 0)
            return each;
    return NULL;
}

jb_bytes jb_cubin_section(const jb_cubin *cubin, const char *name)
{
    const section *found = find_section(cubin, name, "");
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
    return jb_arch_make(cubin->capability, suffix == 'a' || suffix == 'f' ? suffix : '\0', false);
}

// The 16-bit value of a record in the kernel's own .nv.info, or -1.
static int find_kernel_attribute(const jb_cubin *cubin, const char *symbol, int attribute)
{
    const section *info = find_section(cubin, ".nv.info.", symbol);
    for (size_t at = 0; info && at + 4 <= info->contents.size;) {
        const unsigned char *record = (const unsigned char *)info->contents.data + at;
        int value = record[2] | record[3] << 8;
        if (record[1] == attribute && record[0] != SIZED_RECORD)
            return value;
        at += 4 + (size_t)(record[0] == SIZED_RECORD ? value : 0);
    }
    return -1;
}

int jb_cubin_parameter_bytes(const jb_cubin *cubin, const char *symbol)
{
    int bytes = find_kernel_attribute(cubin, symbol, ATTRIBUTE_PARAMETER_BYTES);
    return bytes < 0 ? 0 : bytes;
}

int jb_cubin_register_limit(const jb_cubin *cubin, const char *symbol)
{
    enum { NO_LIMIT = 255 };
    int limit = find_kernel_attribute(cubin, symbol, ATTRIBUTE_REGISTER_LIMIT);
    return limit < 0 || limit >= NO_LIMIT ? 0 : limit;
}

// The number in the record {symbol, number} of .nv.info, or -1.
static int64_t find_attribute(const jb_cubin *cubin, int attribute, size_t symbol)
{
    jb_bytes info = jb_cubin_section(cubin, ".nv.info");
    const unsigned char *bytes = info.data;
    for (size_t at = 0; at + 4 <= info.size;) {
        size_t size = bytes[at] == SIZED_RECORD ? (size_t)(bytes[at + 2] | bytes[at + 3] << 8) : 0;
        uint32_t pair[2];
        if (bytes[at + 1] == attribute && size == sizeof pair && at + 4 + size <= info.size) {
            memcpy(pair, bytes + at + 4, sizeof pair);
            if (pair[0] == symbol)
                return pair[1] == UINT32_MAX ? -1 : (int64_t)pair[1];
        }
        at += 4 + size;
    }
    return -1;
}

typedef struct code_walk {
    const jb_cubin *cubin;
    jb_arena arena;
    JB_LIST(size_t) sections; // the kernel's, then its callees' in the order first called
    bool *seen;
} code_walk;

static void reach(code_walk *walk, size_t index)
{
    if (!walk->seen[index])
        JB_PUSH(&walk->arena, walk->sections, index);
    walk->seen[index] = true;
}

static void reach_callees(code_walk *walk, const section *relocations)
{
    size_t stride =
        relocations->header.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    for (size_t at = 0; at + stride <= relocations->contents.size; at += stride) {
        Elf64_Rel relocation;
        memcpy(&relocation, (const char *)relocations->contents.data + at, sizeof relocation);
        size_t target = ELF64_R_SYM(relocation.r_info);
        if (target < walk->cubin->symbols.count &&
            is_defined_function(walk->cubin, &walk->cubin->symbols.items[target]))
            reach(walk, walk->cubin->symbols.items[target].st_shndx);
    }
}

static void hash_code(const jb_cubin *cubin, size_t first, int64_t *code_bytes, jb_hash *hash)
{
    code_walk walk = {.cubin = cubin};
    walk.seen = JB_NEW_ARRAY(&walk.arena, bool, cubin->sections.count);
    reach(&walk, first);
    for (size_t i = 0; i < walk.sections.count; i++) {
        size_t index = walk.sections.items[i];
        jb_bytes code = cubin->sections.items[index].contents;
        jb_hash_add(hash, code.data, code.size);
        *code_bytes += (int64_t)code.size;
        JB_EACH (owned, cubin->sections) {
            if (owned->header.sh_info != index)
                continue;
            // Bank 0 holds only room for the parameters.
            if (jb_string_starts(owned->name, ".nv.constant") &&
                !jb_string_starts(owned->name, ".nv.constant0"))
                jb_hash_add(hash, owned->contents.data, owned->contents.size);
            if (owned->header.sh_type == SHT_REL || owned->header.sh_type == SHT_RELA)
                reach_callees(&walk, owned);
        }
    }
    jb_arena_free(&walk.arena);
}

static int64_t static_shared_bytes(const jb_cubin *cubin, const char *name)
{
    const section *shared = find_section(cubin, ".nv.shared.", name);
    int64_t size = shared ? (int64_t)(shared->header.sh_size & INT64_MAX) : 0;
    return cubin->capability >= 90 && size >= RESERVED_SHARED_BYTES ? size - RESERVED_SHARED_BYTES
                                                                    : size;
}

void jb_cubin_describe(const jb_cubin *cubin, const char *name, jb_resources *resources,
                       jb_hash *code_hash)
{
    *resources = jb_resources_unknown;
    *code_hash = (jb_hash){0};
    for (size_t index = 0; index < cubin->symbols.count; index++) {
        const Elf64_Sym *symbol = &cubin->symbols.items[index];
        if (!is_defined_function(cubin, symbol) || strcmp(symbol_name(cubin, symbol), name) != 0)
            continue;
        int64_t frame = find_attribute(cubin, ATTRIBUTE_FRAME_BYTES, index),
                stack = find_attribute(cubin, ATTRIBUTE_STACK_BYTES, index);
        resources->registers = find_attribute(cubin, ATTRIBUTE_REGISTERS, index);
        resources->stack_bytes = stack > frame ? stack : frame;
        resources->shared_bytes = static_shared_bytes(cubin, name);
        resources->code_bytes = 0;
        hash_code(cubin, symbol->st_shndx, &resources->code_bytes, code_hash);
        return;
    }
}

jb_cubin_variables jb_cubin_list_variables(jb_arena *arena, const jb_cubin *cubin)
{
    jb_cubin_variables variables = {0};
    JB_EACH (symbol, cubin->symbols) {
        const char *name = symbol_name(cubin, symbol);
        if (symbol->st_shndx >= cubin->sections.count || symbol->st_size == 0 ||
            strchr("$.", *name) || jb_string_starts(name, "__"))
            continue;
        const section *home = &cubin->sections.items[symbol->st_shndx];
        if (strcmp(home->name, ".nv.constant3") != 0 && !jb_string_starts(home->name, ".nv.global"))
            continue;
        jb_bytes all = home->contents, value = {"", 0};
        if (symbol->st_value < all.size && symbol->st_size <= all.size - symbol->st_value)
            value = (jb_bytes){(const char *)all.data + symbol->st_value, symbol->st_size};
        while (value.size > 0 && !((const char *)value.data)[value.size - 1])
            value.size--;
        JB_PUSH(arena, variables, (jb_cubin_variable){name, value});
    }
    return variables;
}

jb_hash jb_cubin_data_hash(const jb_cubin *cubin)
{
    jb_bytes constants = jb_cubin_section(cubin, ".nv.constant3"),
             globals = jb_cubin_section(cubin, ".nv.global.init");
    jb_hash hash = jb_hash_of(constants.data, constants.size);
    jb_hash_add(&hash, globals.data, globals.size);
    return hash;
}
