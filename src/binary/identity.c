#include "binary/identity.h"

#include "binary/cubin.h"
#include "binary/footprint.h"
#include "binary/ptx.h"
#include "binary/symbols.h"

// False for all but the user's variables.
static bool name_variable(jb_arena *arena, const jb_cubin *cubin, const Elf64_Sym *symbol,
                          jb_hash *key)
{
    const char *name = jb_elf_symbol_name(cubin, symbol);
    if (!jb_elf_symbol_is_variable(cubin, symbol) || jb_symbol_is_compilers(name))
        return false;
    *key = jb_hash_of_string(jb_symbol_plain(arena, name));
    return true;
}

// The host may read any variable, and code may reach a constant through a computed address. One
// that the cubin lacks makes no difference: a compiler drops those that nothing uses.
static void add_variables(jb_arena *arena, const jb_cubin *cubin, const jb_cubin *own,
                          jb_hash *hash)
{
    jb_map held = {0};
    jb_hash key;
    JB_EACH (symbol, cubin->symbols)
        if (name_variable(arena, cubin, symbol, &key))
            jb_map_put(arena, &held, key, symbol);
    JB_EACH (symbol, own->symbols) {
        if (!name_variable(arena, own, symbol, &key))
            continue;
        const Elf64_Sym *found = jb_map_get(&held, key);
        jb_hash_add_hash(
            hash, (found ? jb_footprint_of(cubin, found) : jb_footprint_of(own, symbol)).hash);
    }
}

// Its kernels, and then its variables as above.
static void add_ptx(jb_arena *arena, const jb_device_code *code, const jb_device_code *own,
                    jb_hash *hash)
{
    jb_ptx_module module = jb_ptx_read(arena, code->image.data),
                  own_module = jb_ptx_read(arena, own->image.data);
    jb_map held = {0};
    JB_EACH (symbol, code->symbols)
        jb_hash_add_string(hash, jb_ptx_extract_of(arena, &module, *symbol).text);
    JB_EACH (variable, module.variables)
        jb_map_put(arena, &held, jb_hash_of_string(jb_symbol_plain(arena, (*variable)->name)),
                   variable);
    JB_EACH (variable, own_module.variables) {
        const char *name = (*variable)->name;
        if (jb_symbol_is_compilers(name))
            continue;
        const jb_ptx_item **found =
            jb_map_get(&held, jb_hash_of_string(jb_symbol_plain(arena, name)));
        jb_hash_add_string(hash, (found ? jb_ptx_extract_of(arena, &module, (*found)->name)
                                        : jb_ptx_extract_of(arena, &own_module, name))
                                     .text);
    }
}

jb_hash jb_code_identity(const jb_device_code *code, const jb_device_code *own)
{
    jb_arena scratch = {0};
    jb_hash hash = {0};
    jb_cubin *cubin, *own_cubin;
    jb_error ignored; // both have been read before
    if (code->is_ptx) {
        add_ptx(&scratch, code, own, &hash);
    } else if (jb_cubin_read(&scratch, code->image, &cubin, &ignored) &&
               jb_cubin_read(&scratch, own->image, &own_cubin, &ignored)) {
        JB_EACH (symbol, code->symbols) {
            jb_resources resources;
            jb_hash kernel;
            jb_cubin_describe(cubin, *symbol, &resources, &kernel);
            jb_hash_add_hash(&hash, kernel);
        }
        add_variables(&scratch, cubin, own_cubin, &hash);
    }
    jb_arena_free(&scratch);
    return hash;
}

typedef struct parts {
    jb_hash instructions, attributes, shared;
} parts;

static bool read_parts(const jb_device_code *code, parts *all)
{
    jb_arena scratch = {0};
    jb_cubin *cubin;
    jb_error ignored; // it has been read before
    bool ok = !code->is_ptx && jb_cubin_read(&scratch, code->image, &cubin, &ignored);
    for (size_t i = 0; ok && i < code->symbols.count; i++) {
        const Elf64_Sym *kernel = jb_elf_function_find(cubin, code->symbols.items[i]);
        jb_footprint footprint = kernel ? jb_footprint_of(cubin, kernel) : (jb_footprint){0};
        jb_resources resources;
        jb_cubin_describe(cubin, code->symbols.items[i], &resources, &footprint.hash);
        jb_hash_add_hash(&all->instructions, footprint.instructions);
        jb_hash_add_hash(&all->attributes, footprint.attributes);
        jb_hash_add_int(&all->shared, resources.shared_bytes);
    }
    jb_arena_free(&scratch);
    return ok;
}

const char *jb_code_difference(const jb_device_code *a, const jb_device_code *b)
{
    parts left = {0}, right = {0};
    if (!read_parts(a, &left) || !read_parts(b, &right) ||
        !jb_hash_equal(left.instructions, right.instructions))
        return NULL;
    if (!jb_hash_equal(left.shared, right.shared))
        return "the static shared memory has another size";
    if (!jb_hash_equal(left.attributes, right.attributes))
        return "the launch bounds, the cluster, the parameters or other attributes differ";
    return "a variable, a table or a string starts with another value";
}

bool jb_code_keeps_state(const jb_device_code *code)
{
    jb_arena scratch = {0};
    jb_cubin *cubin = NULL;
    jb_error ignored;
    bool keeps = !code->is_ptx && !jb_cubin_read(&scratch, code->image, &cubin, &ignored);
    for (size_t i = 0; !keeps && i < code->symbols.count; i++) {
        const char *symbol = code->symbols.items[i];
        if (code->is_ptx) {
            keeps = jb_ptx_has_globals(code->image.data, symbol);
            continue;
        }
        const Elf64_Sym *kernel = jb_elf_function_find(cubin, symbol);
        keeps = kernel && jb_footprint_of(cubin, kernel).has_globals;
    }
    jb_arena_free(&scratch);
    return keeps;
}
