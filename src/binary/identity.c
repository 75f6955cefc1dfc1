#include "binary/identity.h"

#include "binary/cubin.h"
#include "binary/ptx.h"

// A variable that the cubin lacks makes no difference: a compiler may drop or rename one.
static void add_variables(jb_arena *arena, const jb_cubin *cubin, const jb_cubin *own,
                          jb_hash *hash)
{
    jb_cubin_variables wanted = jb_cubin_list_variables(arena, own),
                       held = jb_cubin_list_variables(arena, cubin);
    jb_map by_symbol = {0};
    JB_EACH (variable, held)
        jb_map_put(arena, &by_symbol, jb_hash_of_string(variable->symbol), variable);
    JB_EACH (variable, wanted) {
        const jb_cubin_variable *found =
            jb_map_get(&by_symbol, jb_hash_of_string(variable->symbol));
        jb_bytes value = found ? found->value : variable->value;
        jb_hash_add(hash, value.data, value.size);
    }
}

jb_hash jb_code_identity(const jb_device_code *code, const jb_device_code *own)
{
    jb_arena scratch = {0};
    jb_hash hash = {0};
    jb_cubin *cubin, *own_cubin;
    jb_error ignored; // both have been read before
    if (code->is_ptx) {
        JB_EACH (symbol, code->symbols)
            jb_hash_add_string(&hash, jb_ptx_normalise(&scratch, code->image.data, *symbol));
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
