// nvcc's side from a file: which image has the kernels, and what it records of its flags.
#include <math.h>
#include <string.h>

#include "binary/cubin.h"
#include "binary/identity.h"
#include "compile/nvcc/symbols.h"
#include "compile/nvrtc.h"
#include "parity/side.h"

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
    jb_strings symbols = !ok     ? (jb_strings){0}
                         : cubin ? jb_cubin_kernels(&scratch, cubin)
                                 : jb_ptx_kernels(&scratch, contents.data);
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
                        jb_string_printf(
                            arena, "%.*s", LONGEST_LISTED,
                            jb_signature_name(arena, jb_symbol_signature(arena, *symbol))));
    }
    if (names.count > MOST_LISTED)
        *JB_LAST(names) = "and more";
    return names.count ? jb_strings_join(arena, names, ", ") : "no kernel";
}

static const char *list_contents(jb_arena *arena, jb_holdings *holdings)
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
                         list_contents(arena, holdings));
}

typedef struct lookup {
    jb_arena *arena;
    jb_holdings *holdings;
    const jb_binary *own;
    const char *obstacle;
} lookup;

#define OBSTRUCT(search, ...)                                                                      \
    ((search)->obstacle = jb_string_printf((search)->arena, __VA_ARGS__), false)

// A kernel with other parameters is another kernel, unless one of the two is extern "C" and so
// doesn't say.
static bool find_symbols(lookup *search, jb_strings symbols, jb_binary *found)
{
    jb_arena *arena = search->arena;
    JB_EACH (own, search->own->kernels) {
        const char *signature = jb_symbol_signature(arena, own->symbol);
        jb_strings matches = jb_symbols_match(arena, symbols, signature);
        if (matches.count == 0)
            return false;
        const char *theirs = jb_symbol_signature(arena, matches.items[0]);
        if (matches.count > 1)
            return OBSTRUCT(search, "has %zu kernels that could be '%s', such as %s and %s",
                            matches.count, own->name, theirs,
                            jb_symbol_signature(arena, matches.items[1]));
        if (strchr(signature, '(') && strchr(theirs, '(') &&
            !jb_signatures_agree(arena, signature, theirs))
            return OBSTRUCT(search, "has %s, but the source has %s", theirs, signature);
        JB_PUSH(arena, found->kernels, *own);
        JB_LAST(found->kernels)->symbol = matches.items[0];
    }
    return true;
}

static bool check_parameters(lookup *search, jb_arena *scratch, const jb_binary *found)
{
    jb_cubin *ours, *theirs;
    jb_error error;
    if (!jb_cubin_read(scratch, search->own->image, &ours, &error) ||
        !jb_cubin_read(scratch, found->image, &theirs, &error))
        return OBSTRUCT(search, "cannot be used: %s", error.message);
    for (size_t i = 0; i < found->kernels.count; i++) {
        const jb_kernel *own = &search->own->kernels.items[i];
        int wanted = jb_cubin_parameter_bytes(ours, own->symbol),
            taken = jb_cubin_parameter_bytes(theirs, found->kernels.items[i].symbol);
        if (wanted != taken)
            return OBSTRUCT(search,
                            "has a '%s' with %d bytes of parameters, but the source's has %d",
                            own->name, taken, wanted);
    }
    return true;
}

// False, with no obstacle, if the image lacks a kernel.
static bool try_image(lookup *search, size_t index, jb_binary *found)
{
    jb_holdings *holdings = search->holdings;
    const jb_image *image = &holdings->images.items[index];
    jb_error error;
    *found = (jb_binary){.log = holdings->log ? holdings->log : "",
                         .layouts = search->own->layouts,
                         .compile_ms = NAN};
    if (!index_image(holdings, index, &error))
        return OBSTRUCT(search, "cannot be used: %s", error.message);
    if (!find_symbols(search, holdings->symbols[index], found))
        return false;
    jb_bytes *contents = &holdings->unpacked[index];
    if (!contents->data && !jb_image_unpack(holdings->arena, image, contents, &error))
        return OBSTRUCT(search, "cannot be used: %s", error.message);
    found->image = *contents;
    found->image.size += image->arch.ptx; // the driver reads up to the terminator
    found->ptx = image->arch.ptx ? found->image.data : NULL;
    jb_arena scratch = {0};
    bool ok = jb_binary_inspect(&scratch, found, image->arch.ptx, &error)
                  ? image->arch.ptx || check_parameters(search, &scratch, found)
                  : OBSTRUCT(search, "cannot be used: %s", error.message);
    jb_arena_free(&scratch);
    return ok;
}

// A template may be in many images. That is ambiguous only if their code differs.
static jb_binary *choose_image(lookup *search, const jb_arch *arch)
{
    jb_binary *chosen = NULL, found;
    const char *near_miss = NULL;
    for (size_t i = 0; i < search->holdings->images.count; i++) {
        search->obstacle = NULL;
        if (!is_for(&search->holdings->images.items[i], arch->name) ||
            !try_image(search, i, &found)) {
            near_miss = search->obstacle ? search->obstacle : near_miss;
            if (!search->holdings->indexed[i] && search->obstacle)
                return NULL;
        } else if (!chosen) {
            chosen = JB_CLONE(search->arena, &found);
        } else if (!jb_hash_equal(jb_code_identity(chosen, search->own, arch),
                                  jb_code_identity(&found, search->own, arch))) {
            search->obstacle = jb_string_printf(
                search->arena,
                "is ambiguous: it has differing builds of '%s' for %s; name the object file that "
                "has the one you mean",
                found.kernels.items[0].name, arch->name);
            return NULL;
        }
    }
    search->obstacle = chosen ? NULL : near_miss;
    return chosen;
}

// ptxas's options as its note has them, and the settings that they come from.
static const struct recorded_option {
    const char *option, *key;
    const char *present; // the setting's value; NULL if that is the option's next word
} recorded_options[] = {
    {"-fmad", "-fmad", NULL}, {"-maxrregcount", "-maxrregcount", NULL},
    {"-g", "-G", "on"},       {"-O", "-Xptxas=-O", NULL},
    {"-Ofc", "-Ofc", NULL},   {"-dlcm", "-Xptxas=-dlcm", NULL},
    {"-c", "-rdc", "true"},   {"-dscm", "-Xptxas=-dscm", NULL},
};

static void take_record(jb_arena *arena, const char *options, jb_side *side)
{
    jb_strings words = jb_string_split(arena, options, ' ');
    for (size_t i = 0; i < JB_COUNT(recorded_options); i++) {
        const struct recorded_option *known = &recorded_options[i];
        int at = jb_strings_find(words, known->option);
        const char *value = at < 0           ? jb_setting_value(arena, (jb_flags){0}, known->key)
                            : known->present ? known->present
                            : (size_t)at + 1 < words.count ? words.items[at + 1]
                                                           : "";
        // It goes on a command line, and the file may come from anywhere.
        if (!*value || value[strspn(value, "abcdefghijklmnopqrstuvwxyz0123456789")])
            continue;
        side->flags = jb_setting_change(arena, side->flags, known->key, value);
        JB_PUSH(arena, side->recorded, known->key);
    }
}

static void read_cubin_flags(jb_arena *arena, const jb_cubin *cubin, jb_binary *binary,
                             jb_side *side)
{
    jb_ptxas_note note = jb_cubin_ptxas_note(arena, cubin);
    side->relocatable = jb_cubin_is_relocatable(cubin);
    if (note.options) {
        binary->compiler = jb_ptx_compiler_version(arena, note.version);
        take_record(arena, note.options, side);
        return;
    }
    int limit = jb_cubin_register_limit(cubin, binary->kernels.items[0].symbol);
    bool debug = jb_cubin_section(cubin, ".debug_info").size > 0;
    side->flags = jb_setting_change(arena, side->flags, "-maxrregcount",
                                    limit ? jb_string_printf(arena, "%d", limit) : "none");
    side->flags = jb_setting_change(arena, side->flags, "-G", debug ? "on" : "off");
    JB_PUSH(arena, side->recorded, "-G"); // the limit may come from launch bounds instead
    if (side->relocatable)
        side->flags = jb_setting_change(arena, side->flags, "-rdc", "true");
}

jb_side jb_holdings_find(jb_arena *arena, jb_holdings *holdings, const jb_request *request,
                         const jb_binary *own)
{
    const jb_arch *arch = &request->arch;
    lookup search = {arena, holdings, own, NULL};
    jb_binary *binary = choose_image(&search, arch);
    if (!binary) {
        const char *obstacle =
            search.obstacle
                ? search.obstacle
                : jb_string_printf(arena, "has no %s%s for %s",
                                   request->kernels.count > 1 ? "image with all of " : "",
                                   jb_strings_join(arena, request->kernels, ", "), arch->name);
        return (jb_side){.fault = JB_EXIT_USAGE,
                         .absence = jb_string_printable(
                             arena, jb_string_printf(arena, "%s %s. %s", holdings->name, obstacle,
                                                     list_contents(arena, holdings)))};
    }
    jb_side side = {.binary = binary,
                    .flags = jb_flags_read(arena, request->flags, request->flags_folder)};
    if (arch->ptx) {
        binary->compiler = jb_ptx_compiler_version(arena, binary->ptx);
        side.flags = jb_setting_change(arena, side.flags, "-G",
                                       strstr(binary->ptx, ", debug\n") ? "on" : "off");
        return side;
    }
    jb_arena scratch = {0};
    jb_cubin *cubin;
    jb_error ignored; // it has been read before
    if (jb_cubin_read(&scratch, binary->image, &cubin, &ignored))
        read_cubin_flags(arena, cubin, binary, &side);
    jb_arena_free(&scratch);
    if (request->keep_ptx) {
        jb_arch virtual = jb_arch_make(arch->capability, arch->suffix, true);
        const jb_binary *source = choose_image(&search, &virtual);
        binary->ptx = source ? source->ptx : NULL;
    }
    return side;
}
