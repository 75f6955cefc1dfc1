// Finds the __constant__ or __device__ variable that an arg stands for.
#include <string.h>

#include "binary/symbols.h"
#include "binary/variables.h"
#include "bind/args/kinds.h"

// The variables of that very name, or else those that have it in some namespace.
static jb_variables match(jb_arena *arena, jb_variables variables, const char *name)
{
    jb_variables exact = {0}, inner = {0};
    const char *ending = jb_string_printf(arena, "::%s", name);
    JB_EACH (variable, variables) {
        const char *own = jb_symbol_plain(arena, variable->symbol);
        if (strcmp(own, name) == 0 || strcmp(variable->symbol, name) == 0)
            JB_PUSH(arena, exact, *variable);
        else if (jb_string_ends(own, ending))
            JB_PUSH(arena, inner, *variable);
    }
    return exact.count > 0 ? exact : inner;
}

static const char *list_names(jb_arena *arena, jb_variables variables)
{
    jb_strings names = {0};
    JB_EACH (variable, variables)
        JB_PUSH(arena, names, jb_symbol_plain(arena, variable->symbol));
    return names.count > 0 ? jb_strings_join(arena, names, ", ") : "none";
}

static bool choose(jb_binding *binding, jb_arena *scratch, jb_variables all, const char *name,
                   size_t bytes, const char **symbol)
{
    jb_variables found = match(scratch, all, name);
    if (found.count == 0)
        return JB_MISFIT(binding,
                         "the code has no __constant__ or __device__ variable '%s'; it has %s",
                         name, list_names(scratch, all));
    if (found.count > 1)
        return JB_MISFIT(binding, "'%s' could be any of %s; name one, as in symbol: \"ns::name\"",
                         name, list_names(scratch, found));
    *symbol = jb_string_copy(binding->arena, found.items->symbol);
    return bytes <= found.items->size ||
           JB_MISFIT(binding, "'%s' has %zu bytes in the source, but the spec gives it %zu", name,
                     found.items->size, bytes);
}

bool jb_find_variable(jb_binding *binding, const jb_arg *arg, size_t bytes, const char **symbol)
{
    const char *name = arg->variable ? arg->variable : arg->name;
    jb_arena scratch = {0};
    jb_variables all;
    name += jb_string_starts(name, "::") ? 2 : 0;
    *symbol = name;
    bool ok = !jb_variables_list(&scratch, jb_binary_module(binding->binary).image, &all) ||
              choose(binding, &scratch, all, name, bytes, symbol);
    jb_arena_free(&scratch);
    return ok;
}
