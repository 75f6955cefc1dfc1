#include "worker/library.h"

#include "base/file.h"
#include "base/library.h"

// The functions are those of compile/nvcc/runtime.cuh.
typedef struct host_library {
    void *handle;
    void (*start)(void);
    CUfunction (*find_kernel)(void);
    int (*take_error)(const char **name, const char **meaning);
} host_library;

static bool refuse(jb_session *session, const jb_error *error)
{
    return JB_SESSION_FAIL(session, JB_STATUS_COMPILE_ERROR, "its library does not load: %s",
                           error->message);
}

static bool load(jb_session *session, const jb_module *module, host_library *library)
{
    static const jb_library_symbol symbols[] = {
        {"jitbench_export_start", offsetof(host_library, start)},
        {"jitbench_export_kernel", offsetof(host_library, find_kernel)},
        {"jitbench_export_error", offsetof(host_library, take_error)}};
    // A new name gives a new copy, whose static variables no earlier problem has set.
    const char *path = jb_string_printf(&session->request, "%s/library%zu.so",
                                        session->library_folder, session->libraries++);
    jb_error error;
    return (jb_file_write(path, module->image, &error) &&
            jb_library_open(path, &library->handle, &error) &&
            jb_library_bind(library->handle, symbols, JB_COUNT(symbols), library, &error)) ||
           refuse(session, &error);
}

static void start_runtime(jb_session *session, const host_library *library)
{
    const double seconds_in_use = 3;
    bool is_in_use = session->cupti_tried || session->store.all_modules.count > 0;
    jb_session_announce(session, JB_STARTING_RUNTIME, is_in_use ? seconds_in_use : 0);
    library->start();
    jb_session_announce(session, "loading the code", 0);
}

static bool find(jb_session *session, const jb_module *module, host_library **library)
{
    *library =
        jb_store_note(&session->store, jb_store_key(module->key, "library", 0), sizeof **library);
    if ((*library)->start)
        return true;
    if (!load(session, module, *library))
        return false;
    start_runtime(session, *library);
    return true;
}

bool jb_host_libraries_start(jb_session *session, const jb_job *job)
{
    host_library *library;
    for (; job; job = job->oracle)
        JB_EACH (module, job->modules)
            if (module->is_library && !find(session, module, &library))
                return false;
    return true;
}

bool jb_host_library_entry(jb_session *session, const jb_module *module, const char *symbol,
                           jb_host_entry **entry)
{
    host_library *library;
    jb_error error;
    return find(session, module, &library) &&
           (jb_library_bind(library->handle, &(jb_library_symbol){.name = symbol}, 1, entry,
                            &error) ||
            refuse(session, &error));
}

bool jb_module_find(jb_session *session, const jb_module *module, CUmodule *loaded, double *load_ms)
{
    if (!module->is_library)
        return jb_store_module(session, module, loaded, load_ms);
    host_library *library;
    if (!find(session, module, &library))
        return false;
    CUfunction any = library->find_kernel();
    return jb_host_library_check(session, module) && JB_CUDA(session, FuncGetModule, loaded, any);
}

// The runtime numbers these errors as the driver does.
bool jb_host_library_check(jb_session *session, const jb_module *module)
{
    host_library *library;
    const char *name, *meaning;
    if (!find(session, module, &library))
        return false;
    int code = library->take_error(&name, &meaning);
    if (code == 0)
        return true;
    bool too_large = code == CUDA_ERROR_OUT_OF_MEMORY ||
                     code == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ||
                     code == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
    session->reply.spoiled = true;
    return JB_SESSION_FAIL(session, too_large ? JB_STATUS_SKIPPED : JB_STATUS_CRASHED,
                           "the host function left the error %s (%s) in the CUDA runtime", name,
                           meaning);
}

bool jb_host_libraries_review(jb_session *session)
{
    const size_t one_in = 50;
    size_t free_bytes, total_bytes;
    if (session->libraries == 0)
        return true;
    if (!JB_CUDA(session, MemGetInfo, &free_bytes, &total_bytes))
        return false;
    session->reply.spoiled |= free_bytes + total_bytes / one_in < session->free_at_start;
    return true;
}
