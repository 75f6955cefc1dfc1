#include "compile/toolkit.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

const jb_shape jb_toolkit_shape = JB_STRUCT_SHAPE(
    jb_toolkit, JB_ONE(jb_toolkit, root, jb_shape_string),
    JB_ONE(jb_toolkit, nvrtc, jb_shape_string), JB_ONE(jb_toolkit, nvrtc_builtins, jb_shape_string),
    JB_ONE(jb_toolkit, cupti, jb_shape_string), JB_ONE(jb_toolkit, nvcc, jb_shape_string),
    JB_ONE(jb_toolkit, nvdisasm, jb_shape_string), JB_MANY(jb_toolkit, include, jb_shape_string),
    JB_MANY(jb_toolkit, searched, jb_shape_string));

// Under a root, as NVIDIA's installer, conda, Debian and pip (CUDA 12) lay them out.
static const char *const library_folders[] = {
    "lib64", "lib", "targets/*/lib", "extras/CUPTI/lib64", "lib/*-linux-gnu", "cuda_*/lib", NULL};
static const char *const program_folders[] = {"bin", "cuda_*/bin", NULL};
static const char *const header_folders[] = {"include", "targets/*/include", "cuda_*/include",
                                             "curand/include", NULL};

// The newest match in the first folder that has one.
static const char *find_part(jb_arena *arena, const char *root, const char *const *folders,
                             const char *pattern)
{
    for (; *folders; folders++) {
        jb_strings found =
            jb_folder_match(arena, root, jb_string_printf(arena, "%s/%s", *folders, pattern));
        if (found.count > 0)
            return *JB_LAST(found);
    }
    return NULL;
}

// NVRTC takes only builtins of its own version, as far as its name shows that: libnvrtc.so.13.0.88
// wants libnvrtc-builtins.so.13.0.
static const char *find_builtins(jb_arena *arena, const char *nvrtc)
{
    const char *ending = strstr(jb_path_name(nvrtc), ".so.");
    jb_strings numbers = jb_string_split(arena, ending ? ending + strlen(".so.") : "[0-9]*", '.');
    const char *found =
        find_part(arena, jb_path_folder(arena, nvrtc), (const char *[]){".", NULL},
                  jb_string_printf(arena, "libnvrtc-builtins.so.%s.%s*", numbers.items[0],
                                   numbers.count > 1 ? numbers.items[1] : ""));
    return found ? jb_path_real(arena, found) : NULL;
}

static bool holds_cuda_headers(jb_arena *arena, const char *folder)
{
    static const char *const marks[] = {"cuda_fp16.h", "cuda/std", "crt", "curand_kernel.h"};
    for (size_t i = 0; i < JB_COUNT(marks); i++)
        if (jb_folder_match(arena, folder, marks[i]).count > 0)
            return true;
    return false;
}

static void find_headers(jb_arena *arena, jb_toolkit *toolkit)
{
    for (const char *const *pattern = header_folders; *pattern; pattern++) {
        jb_strings found = jb_folder_match(arena, toolkit->root, *pattern);
        JB_EACH (path, found) {
            const char *folder = jb_path_real(arena, *path),
                       *cccl = jb_path_join(arena, folder, "cccl");
            if (jb_strings_find(toolkit->include, folder) >= 0 ||
                !holds_cuda_headers(arena, folder))
                continue;
            JB_PUSH(arena, toolkit->include, folder);
            if (jb_folder_exists(cccl))
                JB_PUSH(arena, toolkit->include, cccl);
        }
    }
}

static const char *find_program(jb_arena *arena, const char *root, const char *name, bool alone)
{
    const char *own = root ? find_part(arena, root, program_folders, name) : NULL;
    return own || alone ? own : jb_path_find_program(arena, name);
}

static void add_newest_first(jb_arena *arena, jb_strings *roots, const char *folder,
                             const char *pattern)
{
    jb_strings found = folder ? jb_folder_match(arena, folder, pattern) : (jb_strings){0};
    while (found.count > 0)
        JB_PUSH(arena, *roots, found.items[--found.count]);
}

static void add_pip_roots(jb_arena *arena, jb_strings *roots, const char *prefix)
{
    add_newest_first(arena, roots, prefix, "lib/python3*/*-packages/nvidia/cu[0-9]*");
    add_newest_first(arena, roots, prefix, "lib/python3*/*-packages/nvidia");
}

static void add_prefix(jb_arena *arena, jb_strings *roots, const char *prefix)
{
    if (!prefix)
        return;
    JB_PUSH(arena, *roots, prefix);
    add_pip_roots(arena, roots, prefix);
}

// The wheel's extras bring the compiler's own headers. The NVRTC that PyTorch brings has none, and
// should not hide a whole toolkit.
static void add_whole_pip_roots(jb_arena *arena, jb_strings *roots, const char *prefix)
{
    jb_strings found = {0};
    add_pip_roots(arena, &found, prefix);
    JB_EACH (root, found)
        if (find_part(arena, *root, header_folders, "crt"))
            JB_PUSH(arena, *roots, *root);
}

// /usr for /usr/bin/nvcc.
static const char *prefix_of(jb_arena *arena, const char *program)
{
    return program ? jb_path_folder(arena, jb_path_folder(arena, program)) : NULL;
}

static jb_strings list_roots(jb_arena *arena)
{
    jb_strings roots = {0};
    const char *nvcc = jb_path_find_program(arena, "nvcc"), *home = jb_environment_get("HOME");
    const char *own_prefix = prefix_of(arena, jb_path_real(arena, "/proc/self/exe"));
    add_prefix(arena, &roots, jb_environment_get("CUDA_HOME"));
    add_whole_pip_roots(arena, &roots, own_prefix);
    const char *owner = prefix_of(arena, nvcc ? jb_path_real(arena, nvcc) : NULL);
    add_prefix(arena, &roots, owner);
    if (owner && jb_string_ends(owner, "/compilers")) // NVIDIA's HPC SDK
        JB_PUSH(arena, roots, jb_path_join(arena, jb_path_folder(arena, owner), "cuda"));
    add_prefix(arena, &roots, jb_environment_get("CUDA_PATH"));
    add_prefix(arena, &roots, jb_environment_get("CONDA_PREFIX"));
    add_prefix(arena, &roots, jb_environment_get("VIRTUAL_ENV"));
    // Where tools/setup puts one, seen from build/jitbench.
    add_prefix(arena, &roots, jb_path_join(arena, own_prefix, ".cuda"));
    JB_PUSH(arena, roots, "/usr/local/cuda");
    add_newest_first(arena, &roots, "/usr/local", "cuda-*");
    JB_PUSH(arena, roots, "/opt/cuda");
    add_prefix(arena, &roots, own_prefix);
    add_prefix(arena, &roots, prefix_of(arena, jb_path_find_program(arena, "python3")));
    add_prefix(arena, &roots, home ? jb_path_join(arena, home, ".local") : NULL);
    add_prefix(arena, &roots, "/usr/local");
    add_prefix(arena, &roots, "/usr");
    return roots;
}

jb_toolkit jb_toolkit_at(jb_arena *arena, const char *folder)
{
    jb_toolkit toolkit = {0};
    jb_strings roots = folder ? (jb_strings){0} : list_roots(arena);
    add_prefix(arena, &roots, folder);
    for (size_t i = 0; i < roots.count && !toolkit.nvrtc; i++) {
        if (jb_strings_find(toolkit.searched, roots.items[i]) >= 0)
            continue;
        JB_PUSH(arena, toolkit.searched, roots.items[i]);
        toolkit.nvrtc = find_part(arena, roots.items[i], library_folders, "libnvrtc.so.[0-9]*");
        toolkit.root = toolkit.nvrtc ? roots.items[i] : NULL;
    }
    if (toolkit.root) {
        toolkit.nvrtc_builtins = find_builtins(arena, jb_path_real(arena, toolkit.nvrtc));
        toolkit.cupti = find_part(arena, toolkit.root, library_folders, "libcupti.so.[0-9]*");
        find_headers(arena, &toolkit);
    }
    // A toolkit without CUPTI can borrow that of another, such as the one that PyTorch brings.
    for (size_t i = 0; i < roots.count && !toolkit.cupti; i++)
        toolkit.cupti = find_part(arena, roots.items[i], library_folders, "libcupti.so.[0-9]*");
    toolkit.nvcc = find_program(arena, toolkit.root, "nvcc", folder);
    toolkit.nvdisasm = find_program(arena, toolkit.root, "nvdisasm", folder);
    return toolkit;
}

jb_toolkit jb_toolkit_find(jb_arena *arena)
{
    return jb_toolkit_at(arena, jb_environment_get("JITBENCH_TOOLKIT"));
}

bool jb_toolkit_require_nvrtc(const jb_toolkit *toolkit, jb_error *error)
{
    if (toolkit->nvrtc && toolkit->nvrtc_builtins)
        return true;
    jb_arena arena = {0};
    if (toolkit->nvrtc)
        jb_error_set(error, JB_EXIT_MACHINE,
                     "NVRTC needs libnvrtc-builtins.so of its own version, which is not beside %s",
                     toolkit->nvrtc);
    else
        jb_error_set(error, JB_EXIT_MACHINE, "NVRTC (libnvrtc.so) was not found under %s",
                     jb_strings_join(&arena, toolkit->searched, ", "));
    jb_arena_free(&arena);
    return JB_HINT(error, "set CUDA_HOME to a whole CUDA 12 or 13 toolkit, or install jitbench's "
                          "wheel with its extra [cu12] or [cu13]");
}
