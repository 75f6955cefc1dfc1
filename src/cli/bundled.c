#include "cli/bundled.h"

#include <string.h>

#include "base/file.h"
#include "cli/layout.h"

#define ENDING ".yaml"

// Seen from the binary's folder: installed; in a checkout's build/; in a build folder elsewhere.
static const char *const places[] = {JB_DATA_FROM_BINARY "/specs", "../specs", "packaging/specs"};

static void add_specs(jb_arena *arena, jb_bundle *bundle, const char *pattern)
{
    jb_strings paths = jb_folder_match(arena, bundle->folder, pattern);
    JB_EACH (path, paths) {
        const char *name = *path + strlen(bundle->folder) + 1;
        JB_PUSH(
            arena, bundle->specs,
            (jb_bundled_spec){jb_string_slice(arena, name, strlen(name) - strlen(ENDING)), *path});
    }
}

bool jb_bundle_find(jb_arena *arena, jb_bundle *bundle, jb_error *error)
{
    const char *home = jb_path_folder(arena, jb_path_real(arena, "/proc/self/exe"));
    for (size_t i = 0; i < JB_COUNT(places); i++) {
        *bundle = (jb_bundle){.folder = jb_path_real(arena, jb_path_join(arena, home, places[i]))};
        // Some other folder that is called specs has no kernels beside it.
        if (!jb_folder_exists(jb_path_join(arena, bundle->folder, "../kernels-cu")))
            continue;
        add_specs(arena, bundle, "*" ENDING);
        add_specs(arena, bundle, "*/*" ENDING);
        return true;
    }
    jb_error_set(error, JB_EXIT_MACHINE, "the bundled specs are not in %s",
                 jb_path_join(arena, home, places[0]));
    return JB_HINT(error, "they come with the package, the tarball and 'meson install', "
                          "but not with the binary alone");
}

// One in a subfolder also answers to its short name, unless another has that.
static const char *find_path(const jb_bundle *bundle, const char *name)
{
    JB_EACH (spec, bundle->specs)
        if (strcmp(spec->name, name) == 0 || strcmp(jb_path_name(spec->name), name) == 0)
            return spec->path;
    return NULL;
}

static bool refuse_name(jb_arena *arena, const jb_bundle *bundle, const char *name,
                        const char *own_file, jb_error *error)
{
    jb_strings names = {0};
    JB_EACH (spec, bundle->specs)
        JB_PUSH(arena, names, jb_path_name(spec->name));
    const char *meant = own_file ? own_file : jb_string_nearest(name, names);
    jb_error_set(error, JB_EXIT_USAGE,
                 "%s: there is no such file, and no bundled spec of that name", name);
    return meant ? JB_HINT(error, "did you mean '%s'?", meant)
                 : JB_HINT(error, "'jitbench list' shows the bundled specs");
}

static bool resolve(jb_arena *arena, const char **operand, jb_error *error)
{
    const char *name = *operand;
    if (!*name || strchr(name, '.') || jb_file_exists(name) || jb_file_is_special(name))
        return true;
    const char *own_file = jb_string_printf(arena, "%s" ENDING, name);
    own_file = jb_file_exists(own_file) ? own_file : NULL;
    jb_bundle bundle;
    jb_error absence;
    const char *path = jb_bundle_find(arena, &bundle, &absence) ? find_path(&bundle, name) : NULL;
    // What is wrong with a path or a folder is for the reader to say.
    if (!path)
        return (!own_file && (strchr(name, '/') || jb_folder_exists(name))) ||
               refuse_name(arena, &bundle, name, own_file, error);
    if (own_file && !jb_file_same(own_file, path))
        jb_warn("'%s' is the bundled spec %s; for the one here, write %s", name, path, own_file);
    *operand = path;
    return true;
}

bool jb_bundle_resolve(jb_arena *arena, jb_strings operands, jb_error *error)
{
    JB_EACH (operand, operands)
        if (!resolve(arena, operand, error))
            return false;
    return true;
}
