// nvcc's side from the binaries that tools/prebuild.py put inside this program.
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/json.h"
#include "parity/side.h"

// Weak, since the program that lists the builds is linked before they exist.
extern const jb_embedded_file jb_prebuilt_files[] __attribute__((weak));

typedef struct entry {
    const char *source, *key, *arch, *log, *file;
    jb_strings options;
} entry;

typedef struct manifest {
    const char *absence; // why there are no builds
    jb_strings flags;
    JB_LIST(entry) builds;
} manifest;

static const jb_shape entry_shape = JB_STRUCT_SHAPE(
    entry, JB_REQUIRED(entry, source, jb_shape_string), JB_REQUIRED(entry, key, jb_shape_string),
    JB_REQUIRED(entry, arch, jb_shape_string), JB_REQUIRED(entry, log, jb_shape_string),
    JB_REQUIRED(entry, file, jb_shape_string), JB_MANY(entry, options, jb_shape_string));

static const jb_shape manifest_shape = JB_STRUCT_SHAPE(
    manifest, JB_ONE(manifest, absence, jb_shape_string), JB_MANY(manifest, flags, jb_shape_string),
    JB_MANY(manifest, builds, entry_shape));

const char *jb_prebuilt_key(jb_arena *arena, const jb_request *request)
{
    jb_hash hash = request->source.hash;
    JB_EACH (macro, request->defines) {
        jb_hash_add_string(&hash, macro->name);
        jb_hash_add_string(&hash, macro->value);
    }
    return jb_hash_text(arena, hash, 32);
}

static jb_bytes find_file(const char *name)
{
    for (const jb_embedded_file *file = jb_prebuilt_files; file && file->name; file++)
        if (strcmp(file->name, name) == 0)
            return file->contents;
    return (jb_bytes){"", 0};
}

static manifest read_manifest(jb_arena *arena)
{
    manifest all = {0};
    jb_error error;
    jb_bytes text = find_file("manifest.json");
    json_t *json = json_loadb(text.data, text.size, 0, NULL);
    if (!json || !jb_json_read(arena, json, &manifest_shape, &all, &error))
        all = (manifest){.absence = "their manifest cannot be read"};
    json_decref(json);
    return all;
}

static jb_side absent(const char *why)
{
    return (jb_side){.fault = JB_EXIT_MACHINE, .absence = why};
}

static const char *explain_miss(jb_arena *arena, const manifest *all, const jb_request *request,
                                const char *key)
{
    const char *name = jb_path_name(request->source.path);
    jb_strings archs = {0};
    bool known = false;
    JB_EACH (build, all->builds) {
        known |= strcmp(build->source, name) == 0;
        if (strcmp(build->key, key) == 0)
            JB_PUSH(arena, archs, build->arch);
    }
    if (archs.count > 0)
        return jb_string_printf(arena,
                                "The build-time binaries are for %s, not %s. Build jitbench with "
                                "-Dnvcc_archs=%s, or use --against nvcc.",
                                jb_strings_join(arena, archs, ", "), request->arch.name,
                                request->arch.name);
    return jb_string_printf(arena,
                            known
                                ? "The build-time binary of %s is stale: its text or defines were "
                                  "others. Build jitbench again, or use --against nvcc."
                                : "%s has no build-time binary: only the bundled kernels do. Use "
                                  "--against nvcc, or name a file that holds the kernel.",
                            name);
}

static jb_strings copy_strings(jb_arena *arena, jb_strings strings)
{
    jb_strings copy = {0};
    JB_EACH (string, strings)
        JB_PUSH(arena, copy, jb_string_copy(arena, *string));
    return copy;
}

static jb_side find_in(jb_arena *arena, const manifest *all, const jb_request *request,
                       const jb_binary *own)
{
    if (all->absence)
        return absent(
            jb_string_printf(arena,
                             "This jitbench has no build-time binaries: when it was "
                             "built, %s. Build it again with nvcc, or use --against nvcc.",
                             all->absence));
    const char *key = jb_prebuilt_key(arena, request);
    const entry *build = NULL;
    JB_EACH (each, all->builds)
        if (strcmp(each->key, key) == 0 && strcmp(each->arch, request->arch.name) == 0)
            build = each;
    if (!build)
        return absent(explain_miss(arena, all, request, key));

    jb_holdings holdings;
    jb_error error;
    const char *name = jb_string_printf(arena, "The build-time binary of %s", build->source);
    if (!jb_holdings_open(arena, name, find_file(build->file), &holdings, &error))
        return absent(jb_string_copy(arena, error.message));
    holdings.log = jb_string_copy(arena, build->log);
    jb_side side = jb_side_from_file(arena, &holdings, request, own);
    if (!side.binary)
        return absent(side.absence);
    jb_binary *binary = JB_CLONE(arena, side.binary);
    binary->options = copy_strings(arena, build->options);
    return (jb_side){.binary = binary,
                     .flags = jb_flags_read(arena, copy_strings(arena, all->flags), NULL),
                     .all_known = true,
                     .relocatable = side.relocatable};
}

jb_side jb_prebuilt_find(jb_arena *arena, const jb_request *request, const jb_binary *own)
{
    jb_arena scratch = {0};
    manifest all = read_manifest(&scratch);
    jb_side side = find_in(arena, &all, request, own);
    jb_arena_free(&scratch);
    return side;
}
