// Runs a CPU reference: its library is loaded from memory and called on copies of the buffers.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/library.h"
#include "worker/args/args.h"
#include "worker/steps/steps.h"

// JB_HOST_ENTRY calls the function with these parameters' bytes.
typedef void host_entry(void **parameters);

static bool ready(jb_session *session, jb_stage *stage, jb_staged_step *step)
{
    const jb_module *module = &stage->job->modules.items[step->spec->call.module];
    host_entry **entry = step->own =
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
    return true;
}

static void move_tables(const jb_job *job, jb_block **copies, const CUdeviceptr *on_host, const CUdeviceptr *from, const CUdeviceptr *to)
{
    for (size_t i = 0; i < job->buffers.count; i++) {
        size_t band = on_host[i] - (uintptr_t)copies[i]->host;
        jb_table_move(job, &job->buffers.items[i], from, to, (char *)copies[i]->host + band);
    }
}

// The guard bands travel with the data, so that an overrun on the CPU is found like any other.
static bool enqueue(jb_session *session, const jb_stage *stage, const jb_staged_step *step,
                    int stream)
{
    const jb_job *job = stage->job;
    host_entry *entry = *(host_entry **)step->own;
    jb_block **copies = JB_NEW_ARRAY(&session->request, jb_block *, job->buffers.count);
    CUdeviceptr *addresses = JB_NEW_ARRAY(&session->request, CUdeviceptr, job->buffers.count);
    for (size_t i = 0; i < stage->buffers.count; i++) {
        const jb_block *working = stage->buffers.items[i].working[stream];
        if (!jb_store_block(session, jb_store_key((jb_hash){0}, "host copy", (int64_t)i),
                            JB_MEMORY_PAGEABLE, stage->buffers.items[i].bytes + 2 * working->band, &copies[i]) ||
            !jb_session_download(session, copies[i]->host, working->device - working->band,
                                 copies[i]->bytes))
            return false;
        addresses[i] = (uintptr_t)copies[i]->host + working->band;
    }
    CUdeviceptr *on_device = JB_NEW_ARRAY(&session->request, CUdeviceptr, job->buffers.count);
    for (size_t i = 0; i < stage->buffers.count; i++)
        on_device[i] = stage->buffers.items[i].working[stream]->device;
    move_tables(job, copies, addresses, on_device, addresses);
    void **parameters;
    if (!jb_parameters_patch(session, &session->request, job, &step->spec->call, addresses, 0,
                             &parameters))
        return false;
    entry(parameters);
    move_tables(job, copies, addresses, addresses, on_device);
    for (size_t i = 0; i < stage->buffers.count; i++) {
        const jb_block *working = stage->buffers.items[i].working[stream];
        if (!jb_session_upload(session, working->device - working->band, copies[i]->host,
                               copies[i]->bytes))
            return false;
    }
    return true;
}

const jb_step_runner jb_host_runner = {ready, enqueue};
