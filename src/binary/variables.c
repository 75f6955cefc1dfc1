#include "binary/variables.h"

#include <string.h>

#include "binary/cubin.h"
#include "binary/footprint.h"
#include "binary/ptx.h"
#include "binary/symbols.h"

static void list_ptx(jb_arena *arena, const char *ptx, jb_variables *variables)
{
    jb_ptx_module module = jb_ptx_read(arena, ptx);
    jb_strings symbols = {0};
    for (const char *at = ptx, *end; *at; at = end) {
        end = jb_ptx_skip_token(at);
        const jb_ptx_item *item = jb_ptx_find(&module, at, (size_t)(end - at));
        if (item && !item->is_function)
            jb_strings_add_once(arena, &symbols, jb_string_slice(arena, at, (size_t)(end - at)));
    }
    JB_EACH (symbol, symbols)
        if (!jb_symbol_is_compilers(*symbol))
            JB_PUSH(arena, *variables, (jb_module_variable){*symbol, SIZE_MAX});
}

static jb_module_variable describe(jb_arena *arena, const jb_cubin *cubin, const Elf64_Sym *symbol)
{
    jb_module_variable variable = {jb_elf_symbol_name(cubin, symbol), symbol->st_size};
    jb_bytes home = jb_elf_symbol_home(cubin, symbol)->contents;
    if (symbol->st_value > home.size || symbol->st_size > home.size - symbol->st_value ||
        !home.size)
        return variable;
    variable.initial = (jb_bytes){(const char *)home.data + symbol->st_value, symbol->st_size};
    jb_relocations relocations = jb_section_relocations(arena, cubin, symbol->st_shndx);
    JB_EACH (relocation, relocations)
        variable.is_relocated |= relocation->r_offset - symbol->st_value < symbol->st_size;
    return variable;
}

bool jb_variables_list(jb_arena *arena, jb_bytes image, jb_variables *variables)
{
    jb_cubin *cubin;
    jb_error unreadable;
    *variables = (jb_variables){0};
    if (!jb_string_starts(image.data, ELFMAG)) {
        list_ptx(arena, image.data, variables);
        return true;
    }
    if (!jb_cubin_read(arena, image, &cubin, &unreadable))
        return false;
    JB_EACH (symbol, cubin->symbols) {
        const char *name = jb_elf_symbol_name(cubin, symbol);
        if (jb_elf_symbol_is_variable(cubin, symbol) && !jb_symbol_is_compilers(name))
            JB_PUSH(arena, *variables, describe(arena, cubin, symbol));
    }
    return true;
}
