#include "binary/sections.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

static bool read_sections(jb_arena *arena, Elf *elf, jb_bytes image, jb_cubin *cubin)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return false;
    JB_PUSH(arena, cubin->sections, (jb_section){.name = ""});
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        jb_section found = {0};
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

// Sections that overlap would count the same bytes as code more than once.
static bool code_fits(jb_arena *arena, const jb_cubin *cubin, size_t image_size)
{
    bool *counted = JB_NEW_ARRAY(arena, bool, cubin->sections.count);
    size_t total = 0;
    JB_EACH (symbol, cubin->symbols) {
        if (!jb_elf_symbol_is_function(cubin, symbol) || counted[symbol->st_shndx])
            continue;
        counted[symbol->st_shndx] = true;
        total += cubin->sections.items[symbol->st_shndx].contents.size;
    }
    return total <= image_size;
}

bool jb_sections_read(jb_arena *arena, jb_bytes image, jb_cubin *cubin)
{
    enum { ABI_WITH_WIDE_FLAGS = 8, NARROW_FLAG_ACCELERATED = 0x800 };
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
    return ok;
}

const jb_section *jb_section_find(const jb_cubin *cubin, const char *prefix, const char *suffix)
{
    JB_EACH (each, cubin->sections)
        if (jb_string_starts(each->name, prefix) &&
            strcmp(each->name + strlen(prefix), suffix) == 0)
            return each;
    return NULL;
}

const char *jb_elf_symbol_name(const jb_cubin *cubin, const Elf64_Sym *symbol)
{
    const char *names = cubin->symbol_names.data;
    size_t size = cubin->symbol_names.size, at = symbol->st_name;
    return at < size && memchr(names + at, '\0', size - at) ? names + at : "";
}

const jb_section *jb_elf_symbol_home(const jb_cubin *cubin, const Elf64_Sym *symbol)
{
    bool defined = symbol->st_shndx > 0 && symbol->st_shndx < cubin->sections.count;
    return defined ? &cubin->sections.items[symbol->st_shndx] : NULL;
}

bool jb_elf_symbol_is_function(const jb_cubin *cubin, const Elf64_Sym *symbol)
{
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && jb_elf_symbol_home(cubin, symbol);
}

const Elf64_Sym *jb_elf_function_find(const jb_cubin *cubin, const char *name)
{
    JB_EACH (symbol, cubin->symbols)
        if (jb_elf_symbol_is_function(cubin, symbol) &&
            strcmp(jb_elf_symbol_name(cubin, symbol), name) == 0)
            return symbol;
    return NULL;
}

static int by_offset(const void *a, const void *b)
{
    Elf64_Addr left = ((const Elf64_Rela *)a)->r_offset, right = ((const Elf64_Rela *)b)->r_offset;
    return (left > right) - (left < right);
}

jb_relocations jb_section_relocations(jb_arena *arena, const jb_cubin *cubin, size_t index)
{
    jb_relocations all = {0};
    JB_EACH (table, cubin->sections) {
        Elf64_Word type = table->header.sh_type;
        if (table->header.sh_info != index || (type != SHT_REL && type != SHT_RELA))
            continue;
        size_t stride = type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
        for (size_t at = 0; at + stride <= table->contents.size; at += stride) {
            Elf64_Rela relocation = {0};
            memcpy(&relocation, (const char *)table->contents.data + at, stride);
            if (ELF64_R_SYM(relocation.r_info) < cubin->symbols.count)
                JB_PUSH(arena, all, relocation);
        }
    }
    if (all.items)
        qsort(all.items, all.count, sizeof *all.items, by_offset);
    return all;
}

// After a byte for the format and one for the kind come 16 bits: the value, or else its size.
bool jb_attribute_next(jb_bytes *rest, jb_attribute *attribute)
{
    enum { HEADER_SIZE = 4, SIZED_FORMAT = 4 };
    const unsigned char *record = rest->data;
    if (rest->size < HEADER_SIZE)
        return false;
    bool sized = record[0] == SIZED_FORMAT;
    size_t size = sized ? (size_t)(record[2] | record[3] << 8) : 0;
    if (size > rest->size - HEADER_SIZE)
        return false;
    *attribute = (jb_attribute){record[1], sized ? (jb_bytes){record + HEADER_SIZE, size}
                                                 : (jb_bytes){record + 2, 2}};
    *rest = (jb_bytes){record + HEADER_SIZE + size, rest->size - HEADER_SIZE - size};
    return true;
}
