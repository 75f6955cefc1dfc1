#include "binary/identity.h"

#include "binary/cubin.h"
#include "binary/ptx.h"

static jb_cubin_variables list_variables(jb_arena *arena, const jb_binary *binary)
{
    jb_cubin *cubin;
    jb_error ignored; // it has been read before
    return jb_cubin_read(arena, binary->image, &cubin, &ignored)
               ? jb_cubin_list_variables(arena, cubin)
               : (jb_cubin_variables){0};
}

// A variable that the binary lacks makes no difference: a compiler may drop or rename one.
static void add_variables(jb_arena *arena, const jb_binary *binary, const jb_binary *own,
                          jb_hash *hash)
{
    jb_cubin_variables wanted = list_variables(arena, own);
    if (wanted.count == 0)
        return;
    jb_cubin_variables held = list_variables(arena, binary);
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

jb_hash jb_code_identity(const jb_binary *binary, const jb_binary *own, const jb_arch *arch)
{
    jb_arena scratch = {0};
    jb_hash hash = {0};
    if (arch->ptx) {
        JB_EACH (kernel, binary->kernels)
            jb_hash_add_string(&hash,
                               jb_ptx_normalise(&scratch, binary->image.data, kernel->symbol));
    } else {
        hash = jb_binary_code_hash(binary);
        add_variables(&scratch, binary, own, &hash);
    }
    jb_arena_free(&scratch);
    return hash;
}
