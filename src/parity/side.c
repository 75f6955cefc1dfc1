#include "parity/side.h"

#include <math.h>
#include <string.h>

#include "binary/ptx.h"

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
        const char *value = known->present;
        if (at < 0)
            value = jb_setting_value(arena, (jb_flags){0}, known->key);
        else if (!value)
            value = (size_t)at + 1 < words.count ? words.items[at + 1] : "";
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
        side->linked =
            !side->relocatable && strcmp(jb_setting_value(arena, side->flags, "-rdc"), "true") == 0;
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

static jb_side absent(jb_arena *arena, jb_holdings *holdings, const jb_request *request,
                      const char *obstacle)
{
    if (!obstacle)
        obstacle = jb_string_printf(
            arena, "has no %s%s for %s", request->kernels.count > 1 ? "image with all of " : "",
            jb_strings_join(arena, request->kernels, ", "), request->arch.name);
    const char *absence = jb_string_printf(arena, "%s %s. %s", holdings->name, obstacle,
                                           jb_holdings_list(arena, holdings));
    return (jb_side){.fault = JB_EXIT_USAGE, .absence = jb_string_printable(arena, absence)};
}

jb_side jb_side_from_file(jb_arena *arena, jb_holdings *holdings, const jb_request *request,
                          const jb_binary *own)
{
    const jb_arch *arch = &request->arch;
    jb_device_code wanted = jb_build_code(arena, own, arch), found;
    const char *obstacle;
    if (!jb_holdings_search(arena, holdings, &wanted, arch, &found, &obstacle))
        return absent(arena, holdings, request, obstacle);
    jb_binary *binary = JB_NEW(arena, jb_binary);
    *binary = (jb_binary){.log = holdings->log ? holdings->log : "",
                          .image = found.image,
                          .layouts = own->layouts,
                          .compile_ms = NAN};
    for (size_t i = 0; i < found.symbols.count; i++) {
        JB_PUSH(arena, binary->kernels, own->kernels.items[i]);
        JB_LAST(binary->kernels)->symbol = found.symbols.items[i];
    }
    jb_side side = {.binary = binary,
                    .holdings = holdings,
                    .flags = jb_flags_read(arena, request->flags, request->flags_folder)};
    jb_arena scratch = {0};
    jb_cubin *cubin;
    jb_error ignored; // it has been read before
    jb_binary_inspect(&scratch, binary, arch->ptx, &ignored);
    if (arch->ptx) {
        binary->ptx = found.image.data;
        binary->compiler = jb_ptx_compiler_version(arena, binary->ptx);
        side.flags = jb_setting_change(arena, side.flags, "-G",
                                       strstr(binary->ptx, ", debug\n") ? "on" : "off");
    } else if (jb_cubin_read(&scratch, binary->image, &cubin, &ignored)) {
        read_cubin_flags(arena, cubin, binary, &side);
    }
    jb_arena_free(&scratch);
    if (request->keep_ptx && jb_side_find_ptx(arena, &side, arch, &found))
        binary->ptx = found.image.data;
    return side;
}

bool jb_side_find_ptx(jb_arena *arena, const jb_side *side, const jb_arch *arch,
                      jb_device_code *found)
{
    jb_arch virtual = jb_arch_make(arch->capability, arch->suffix, true);
    jb_device_code wanted = jb_build_code(arena, side->binary, arch);
    const char *obstacle;
    return side->holdings &&
           jb_holdings_search(arena, side->holdings, &wanted, &virtual, found, &obstacle);
}

bool jb_side_records_version(const jb_binary *build, const jb_arch *arch)
{
    jb_arena scratch = {0};
    jb_cubin *cubin;
    jb_error ignored; // it has been read before
    bool records = arch->ptx || (jb_cubin_read(&scratch, build->image, &cubin, &ignored) &&
                                 jb_cubin_ptxas_note(&scratch, cubin).version);
    jb_arena_free(&scratch);
    return records;
}
