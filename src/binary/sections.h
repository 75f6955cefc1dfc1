// A cubin as ELF: its sections, symbols, relocations and attributes. Private to binary/.
#pragma once

#include <elf.h>

#include "base/text.h"

typedef struct jb_section {
    const char *name;
    Elf64_Shdr header;
    jb_bytes contents; // empty for one that takes no room in the file
} jb_section;

typedef struct jb_cubin {
    JB_LIST(jb_section) sections; // by index
    JB_LIST(Elf64_Sym) symbols;
    jb_bytes symbol_names;
    int capability;
    bool accelerated, relocatable;
} jb_cubin;

// Fills a zeroed cubin with a copy in `arena`. False if the image is damaged.
bool jb_sections_read(jb_arena *arena, jb_bytes image, jb_cubin *cubin);

// The one whose name is `prefix` and then `suffix`, or NULL.
const jb_section *jb_section_find(const jb_cubin *cubin, const char *prefix, const char *suffix);

const char *jb_elf_symbol_name(const jb_cubin *cubin, const Elf64_Sym *symbol);

// NULL for a symbol that is defined elsewhere.
const jb_section *jb_elf_symbol_home(const jb_cubin *cubin, const Elf64_Sym *symbol);

bool jb_elf_symbol_is_function(const jb_cubin *cubin, const Elf64_Sym *symbol);

// The function of that name, or NULL.
const Elf64_Sym *jb_elf_function_find(const jb_cubin *cubin, const char *name);

typedef JB_LIST(Elf64_Rela) jb_relocations;

// Those that patch the section at `index`, in order of their offsets. Each has a valid symbol.
jb_relocations jb_section_relocations(jb_arena *arena, const jb_cubin *cubin, size_t index);

// A record of a .nv.info section.
typedef struct jb_attribute {
    int kind;
    jb_bytes value;
} jb_attribute;

// Takes the first record off `rest`; false at the end.
bool jb_attribute_next(jb_bytes *rest, jb_attribute *attribute);

// NVIDIA doesn't publish these numbers; nvdisasm shows what they stand for.
enum {
    JB_ATTRIBUTE_PARAMETER_BANK = 0x0a,
    JB_ATTRIBUTE_EXTERNS = 0x0f,
    JB_ATTRIBUTE_FRAME_BYTES = 0x11,
    JB_ATTRIBUTE_STACK_BYTES = 0x12,
    JB_ATTRIBUTE_PARAMETER = 0x17,
    JB_ATTRIBUTE_PARAMETER_BYTES = 0x19,
    JB_ATTRIBUTE_REGISTER_LIMIT = 0x1b,
    JB_ATTRIBUTE_REGISTERS = 0x2f,
    JB_ATTRIBUTE_API_VERSION = 0x37,
    JB_ATTRIBUTE_LARGE_PARAMETER = 0x45, // where they have over 4 KiB in all
    JB_ATTRIBUTE_ISA_VERSION = 0x5f,
    JB_ATTRIBUTE_LANGUAGE = 0x66,
    JB_ATTRIBUTE_UNNAMED = 0x6b, // the same in every kernel of a ptxas that writes it
    JB_ATTRIBUTE_EXITS_EARLY = 0x6d,
};
