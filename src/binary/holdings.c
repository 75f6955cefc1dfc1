#include "binary/holdings.h"

#include <string.h>

#include "binary/cubin.h"
#include "binary/ptx.h"
#include "binary/symbols.h"

enum { MOST_LISTED = 12, LONGEST_LISTED = 200 };

static bool index_image(jb_holdings *holdings, size_t index, jb_error *error)
{
    if (holdings->indexed[index])
        return true;
    const jb_image *image = &holdings->images.items[index];
    jb_arena scratch = {0};
    jb_bytes contents;
    jb_cubin *cubin = NULL;
    bool ok = jb_image_unpack(&scratch, image, &contents, error) &&
              (image->arch.ptx || jb_cubin_read(&scratch, contents, &cubin, error) ||
               JB_FAIL(error, JB_EXIT_USAGE, "it is damaged: its cubin for %s cannot be read",
                       image->arch.name));
    jb_strings symbols = {0};
    if (ok)
        symbols =
            cubin ? jb_cubin_kernels(&scratch, cubin) : jb_ptx_kernels(&scratch, contents.data);
    JB_EACH (symbol, symbols)
        JB_PUSH(holdings->arena, holdings->symbols[index],
                jb_string_copy(holdings->arena, *symbol));
    jb_arena_free(&scratch);
    holdings->indexed[index] = ok;
    return ok;
}

static bool is_for(const jb_image *image, const char *arch)
{
    return strcmp(image->arch.name, arch) == 0;
}

static const char *list_kernels(jb_arena *arena, jb_holdings *holdings, const char *arch)
{
    jb_strings names = {0};
    for (size_t i = 0; i < holdings->images.count && names.count <= MOST_LISTED; i++) {
        jb_error damage;
        if (!is_for(&holdings->images.items[i], arch))
            continue;
        if (!index_image(holdings, i, &damage))
            JB_PUSH(arena, names, "(a damaged image)");
        JB_EACH (symbol, holdings->symbols[i])
            if (names.count <= MOST_LISTED)
                JB_PUSH(arena, names,
                        jb_string_printf(arena, "%.*s", LONGEST_LISTED,
                                         jb_symbol_name(arena, *symbol)));
    }
    if (names.count > MOST_LISTED)
        *JB_LAST(names) = "and more";
    return names.count ? jb_strings_join(arena, names, ", ") : "no kernel";
}

const char *jb_holdings_list(jb_arena *arena, jb_holdings *holdings)
{
    jb_strings archs = {0};
    jb_text text = {.arena = arena};
    JB_EACH (image, holdings->images)
        jb_strings_add_once(arena, &archs, image->arch.name);
    jb_text_add(&text, archs.count ? "It holds:" : "No device code was found in it.");
    JB_EACH (arch, archs)
        jb_text_printf(&text, "\n  %s: %s", *arch, list_kernels(arena, holdings, *arch));
    return jb_string_printable(arena, text.data);
}

bool jb_holdings_open(jb_arena *arena, const char *name, jb_bytes file, jb_holdings *holdings,
                      jb_error *error)
{
    *holdings = (jb_holdings){.arena = arena, .name = name};
    jb_error damage;
    bool ok = jb_fatbin_list(arena, file, &holdings->images, &damage);
    holdings->symbols = JB_NEW_ARRAY(arena, jb_strings, holdings->images.count);
    holdings->unpacked = JB_NEW_ARRAY(arena, jb_bytes, holdings->images.count);
    holdings->indexed = JB_NEW_ARRAY(arena, bool, holdings->images.count);
    return ok || JB_FAIL(error, JB_EXIT_USAGE, "cannot use %s: %s. %s", name, damage.message,
                         jb_holdings_list(arena, holdings));
}

typedef struct lookup {
    jb_arena *arena;
    jb_holdings *holdings;
    const jb_device_code *own;
    const char *obstacle;
} lookup;

#define OBSTRUCT(search, ...)                                                                      \
    ((search)->obstacle = jb_string_printf((search)->arena, __VA_ARGS__), false)

// A kernel with other parameters is another kernel, unless one of the two is extern "C" and so
// doesn't say.
static bool find_symbols(lookup *search, jb_strings symbols, jb_strings *found)
{
    jb_arena *arena = search->arena;
    JB_EACH (own, search->own->symbols) {
        const char *signature = jb_symbol_signature(arena, *own);
        jb_strings matches = jb_symbols_match(arena, symbols, signature);
        if (matches.count == 0)
            return false;
        const char *theirs = jb_symbol_signature(arena, matches.items[0]);
        if (matches.count > 1)
            return OBSTRUCT(search, "has %zu kernels that could be '%s', such as %s and %s",
                            matches.count, jb_symbol_name(arena, *own), theirs,
                            jb_symbol_signature(arena, matches.items[1]));
        bool both_have_parameters = strchr(signature, '(') && strchr(theirs, '(');
        if (both_have_parameters && !jb_signatures_agree(arena, signature, theirs))
            return OBSTRUCT(search, "has %s, but the source has %s", theirs, signature);
        JB_PUSH(arena, *found, matches.items[0]);
    }
    return true;
}

static bool check_parameters(lookup *search, jb_arena *scratch, const jb_device_code *found)
{
    jb_cubin *ours, *theirs;
    jb_error error;
    if (!jb_cubin_read(scratch, search->own->image, &ours, &error) ||
        !jb_cubin_read(scratch, found->image, &theirs, &error))
        return OBSTRUCT(search, "cannot be used: %s", error.message);
    for (size_t i = 0; i < found->symbols.count; i++) {
        const char *own = search->own->symbols.items[i];
        int wanted = jb_cubin_parameter_bytes(ours, own),
            taken = jb_cubin_parameter_bytes(theirs, found->symbols.items[i]);
        if (wanted != taken)
            return OBSTRUCT(search,
                            "has a '%s' with %d bytes of parameters, but the source's has %d",
                            jb_symbol_name(scratch, own), taken, wanted);
    }
    return true;
}

// False, with no obstacle, if the image lacks a kernel.
static bool try_image(lookup *search, size_t index, jb_device_code *found)
{
    jb_holdings *holdings = search->holdings;
    const jb_image *image = &holdings->images.items[index];
    jb_bytes *contents = &holdings->unpacked[index];
    jb_error error;
    *found = (jb_device_code){.is_ptx = image->arch.ptx};
    if (!find_symbols(search, holdings->symbols[index], &found->symbols))
        return false;
    if (!contents->data && !jb_image_unpack(holdings->arena, image, contents, &error))
        return OBSTRUCT(search, "cannot be used: %s", error.message);
    found->image = *contents;
    found->image.size += found->is_ptx; // the driver reads up to the terminator
    jb_arena scratch = {0};
    bool ok =
        found->is_ptx || !search->own->image.data || check_parameters(search, &scratch, found);
    jb_arena_free(&scratch);
    return ok;
}

static bool are_same(const lookup *search, const jb_device_code *a, const jb_device_code *b)
{
    const jb_device_code *own =
        search->own->image.data && search->own->is_ptx == a->is_ptx ? search->own : a;
    return jb_hash_equal(jb_code_identity(a, own), jb_code_identity(b, own));
}

// A template may be in many images. That is ambiguous only if their code differs.
static bool choose_image(lookup *search, const jb_arch *arch, jb_device_code *chosen)
{
    jb_holdings *holdings = search->holdings;
    *chosen = (jb_device_code){0};
    for (size_t i = 0; i < holdings->images.count; i++) {
        jb_device_code found;
        jb_error error;
        if (!is_for(&holdings->images.items[i], arch->name))
            continue;
        if (!index_image(holdings, i, &error))
            return OBSTRUCT(search, "cannot be used: %s", error.message);
        if (!try_image(search, i, &found))
            continue;
        if (!chosen->image.data)
            *chosen = found;
        else if (!are_same(search, chosen, &found))
            return OBSTRUCT(
                search,
                "is ambiguous: it has differing builds of '%s' for %s; name the object file that "
                "has the one you mean",
                jb_symbol_name(search->arena, search->own->symbols.items[0]), arch->name);
    }
    return chosen->image.data != NULL;
}

bool jb_holdings_search(jb_arena *arena, jb_holdings *holdings, const jb_device_code *own,
                        const jb_arch *arch, jb_device_code *found, const char **obstacle)
{
    lookup search = {arena, holdings, own, NULL};
    bool ok = choose_image(&search, arch, found);
    *obstacle = search.obstacle;
    return ok;
}
