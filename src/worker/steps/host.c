// Runs a CPU reference: its library is loaded from memory and called on copies of the buffers.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/library.h"
#include "worker/stage.h"

static bool load_entry(jb_session *session, const jb_module *module, jb_host_entry **result)
{
    jb_host_entry **entry =
        jb_store_note(&session->store, jb_store_key(module->key, "host entry", 0), sizeof *entry);
    if (!*entry) {
        // The descriptor stays open: the loader would take a reused number for the same library.
        int file = memfd_create("reference", MFD_CLOEXEC);
        if (file < 0 || !jb_file_write_all(file, module->image.data, module->image.size))
            return JB_SESSION_FAIL(session, JB_STATUS_CRASHED,
                                   "cannot hold its library in memory: %s", strerror(errno));
        void *library;
        jb_error error;
        if (!jb_library_open(jb_string_printf(&session->request, "/proc/self/fd/%d", file),
                             &library, &error) ||
            !jb_library_bind(library, &(jb_library_symbol){.name = JB_HOST_ENTRY}, 1, entry,
                             &error))
            return JB_SESSION_FAIL(session, JB_STATUS_COMPILE_ERROR,
                                   "its library does not load: %s", error.message);
    }
    *result = *entry;
    return true;
}

// The guard bands travel with the data, so that an overrun on the CPU is found like any other.
bool jb_stage_call_host(jb_session *session, jb_stage *stage)
{
    const jb_job *job = stage->job;
    jb_host_entry *entry;
    if (!load_entry(session, &job->modules.items[0], &entry))
        return false;
    jb_block **copies = JB_NEW_ARRAY(&session->request, jb_block *, job->buffers.count);
    CUdeviceptr *addresses = JB_NEW_ARRAY(&session->request, CUdeviceptr, job->buffers.count);
    for (size_t i = 0; i < stage->buffers.count; i++) {
        const jb_block *working = stage->buffers.items[i].working[0];
        if (!jb_store_block(session, jb_store_key((jb_hash){0}, "host copy", (int64_t)i),
                            JB_MEMORY_PAGEABLE, working->bytes + 2 * working->band, &copies[i]) ||
            !jb_session_download(session, copies[i]->host, working->device - working->band,
                                 copies[i]->bytes))
            return false;
        addresses[i] = (uintptr_t)copies[i]->host + working->band;
    }
    void **parameters;
    if (!jb_parameters_patch(session, &session->request, job, &job->steps.items[0].call, addresses,
                             0, &parameters))
        return false;
    entry(parameters);
    for (size_t i = 0; i < stage->buffers.count; i++) {
        const jb_block *working = stage->buffers.items[i].working[0];
        if (!jb_session_upload(session, working->device - working->band, copies[i]->host,
                               copies[i]->bytes))
            return false;
    }
    return true;
}
