#include "compile/link.h"

#include <elf.h>
#include <string.h>

#include "base/file.h"
#include "base/library.h"
#include "base/process.h"

// The toolkit's header binds these to one release, and not every toolkit has it.
typedef struct linker_table {
    int (*create)(void **link, uint32_t count, const char **options);
    int (*destroy)(void **link);
    int (*add_data)(void *link, int kind, const void *data, size_t size, const char *name);
    int (*add_file)(void *link, int kind, const char *path);
    int (*complete)(void *link);
    int (*cubin_size)(void *link, size_t *size);
    int (*cubin)(void *link, void *into);
    int (*log_size)(void *link, size_t *size);
    int (*log)(void *link, char *into);
} linker_table;

enum { INPUT_CUBIN = 1, INPUT_PTX = 2, INPUT_LIBRARY = 6 };

// Beside NVRTC, or in the folder of CUDA 12's wheel. NULL if it is in neither.
static const char *find_part(jb_arena *arena, const jb_toolkit *toolkit, const char *wheel,
                             const char *name)
{
    const char *folder = jb_path_folder(arena, toolkit->nvrtc);
    const char *const paths[] = {
        jb_path_join(arena, folder, name),
        jb_string_printf(arena, "%s/../../%s/lib/%s", folder, wheel, name)};
    for (size_t i = 0; i < JB_COUNT(paths); i++)
        if (jb_file_exists(paths[i]))
            return paths[i];
    return NULL;
}

typedef struct parts {
    const char *linker, *runtime; // NULL if missing
    int major;
} parts;

static parts find_parts(jb_arena *arena, const jb_toolkit *toolkit)
{
    enum { OLDEST = 12, NEWEST = 15 };
    parts found = {0};
    for (int major = OLDEST; toolkit->nvrtc && major <= NEWEST; major++) {
        const char *linker = find_part(arena, toolkit, "nvjitlink",
                                       jb_string_printf(arena, "libnvJitLink.so.%d", major));
        if (linker)
            found =
                (parts){linker, find_part(arena, toolkit, "cuda_runtime", "libcudadevrt.a"), major};
    }
    return found;
}

static bool load(jb_arena *arena, parts found, linker_table *linker, jb_error *error)
{
#define SYMBOL(member, name)                                                                       \
    {                                                                                              \
        jb_string_printf(arena, "__nvJitLink" name "_%d_0", found.major),                          \
            offsetof(linker_table, member), false                                                  \
    }
    const jb_library_symbol symbols[] = {
        SYMBOL(create, "Create"),        SYMBOL(destroy, "Destroy"),
        SYMBOL(add_data, "AddData"),     SYMBOL(add_file, "AddFile"),
        SYMBOL(complete, "Complete"),    SYMBOL(cubin_size, "GetLinkedCubinSize"),
        SYMBOL(cubin, "GetLinkedCubin"), SYMBOL(log_size, "GetErrorLogSize"),
        SYMBOL(log, "GetErrorLog")};
    void *library;
    if (!found.linker)
        return JB_FAIL(error, JB_EXIT_MACHINE,
                       "this code must be linked, but libnvJitLink is not beside NVRTC; install "
                       "the whole toolkit, or 'pip install nvidia-nvjitlink'");
    return jb_library_open(found.linker, &library, error) &&
           jb_library_bind(library, symbols, JB_COUNT(symbols), linker, error);
}

static const char *read_log(jb_arena *arena, const linker_table *linker, void *link)
{
    size_t size;
    char *log =
        link && linker->log_size(link, &size) == 0 ? jb_arena_alloc(arena, size + 1, 1) : NULL;
    return log && linker->log(link, log) == 0 && *log
               ? jb_string_printable(arena, jb_string_trim(arena, log))
               : "nvJitLink gave no reason";
}

static bool fetch(jb_arena *arena, const linker_table *linker, void *link, jb_bytes *linked)
{
    size_t size;
    if (linker->cubin_size(link, &size) != 0)
        return false;
    void *image = jb_arena_alloc(arena, size + 1, 1);
    *linked = (jb_bytes){image, size};
    return linker->cubin(link, image) == 0;
}

static bool needs_linking(jb_arena *arena, const jb_request *request, const jb_binary *binary)
{
    jb_cubin *cubin;
    jb_error unreadable;
    if (binary->outcome != JB_BUILD_OK || binary->image.size < SELFMAG)
        return false;
    // The driver links PTX that calls nothing outside itself.
    if (request->arch.ptx && !jb_string_starts(binary->image.data, ELFMAG))
        return strstr(binary->image.data, "__cudaCDP2") != NULL;
    return jb_cubin_read(arena, binary->image, &cubin, &unreadable) &&
           jb_cubin_is_relocatable(cubin);
}

void jb_link_device_code(jb_arena *arena, const jb_toolkit *toolkit, const jb_request *request,
                         jb_binary *binary)
{
    if (!needs_linking(arena, request, binary))
        return;
    parts found = find_parts(arena, toolkit);
    linker_table linker;
    jb_error error;
    if (!load(arena, found, &linker, &error)) {
        binary->link_fault = jb_string_copy(arena, error.message);
        return;
    }
    jb_arch arch = jb_arch_make(request->arch.capability, request->arch.suffix, false);
    const char *option = jb_string_printf(arena, "-arch=%s", arch.name);
    void *link = NULL;
    // It prints what its log has too, and calls it an error that bind/defaults.cuh replaces two of
    // the runtime's functions.
    int saved = jb_stderr_mute();
    bool linked =
        linker.create(&link, 1, &option) == 0 &&
        linker.add_data(link, request->arch.ptx ? INPUT_PTX : INPUT_CUBIN, binary->image.data,
                        binary->image.size, request->source.path) == 0 &&
        (!found.runtime || linker.add_file(link, INPUT_LIBRARY, found.runtime) == 0) &&
        linker.complete(link) == 0 && fetch(arena, &linker, link, &binary->linked);
    jb_stderr_restore(saved);
    if (!linked)
        binary->link_fault = jb_string_printf(arena, "the device code does not link: %s",
                                              read_log(arena, &linker, link));
    if (link && linker.destroy(&link) != 0)
        jb_warn("nvJitLink could not free its memory");
}

void jb_link_identify(const jb_toolkit *toolkit, jb_hash *hash)
{
    jb_arena scratch = {0};
    parts found = find_parts(&scratch, toolkit);
    jb_file_add_release(hash, found.linker);
    jb_file_add_release(hash, found.runtime);
    jb_arena_free(&scratch);
}
