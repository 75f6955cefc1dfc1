#include "worker/session.h"

#include <math.h>

#include "base/channel.h"

void jb_session_set_failure(jb_session *session, jb_status status, const char *format, ...)
{
    jb_text message = {.arena = &session->request};
    va_list args;
    va_start(args, format);
    jb_text_vprintf(&message, format, args);
    va_end(args);
    session->reply.status = status;
    session->reply.message = message.data;
}

bool jb_session_fail_fatally(jb_session *session, const char *message)
{
    session->reply.fatal = true;
    return JB_SESSION_FAIL(session, JB_STATUS_CRASHED, "%s", message);
}

bool jb_session_check(jb_session *session, CUresult result, const char *call)
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *meaning = jb_driver_describe(&session->driver, result);
    session->reply.spoiled = true;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return JB_SESSION_FAIL(session, JB_STATUS_SKIPPED,
                               "the GPU has too little memory for %s (%s)", session->activity,
                               call);
    if (result == CUDA_ERROR_LAUNCH_TIMEOUT)
        return JB_SESSION_FAIL(session, JB_STATUS_TIMEOUT,
                               "%s was stopped by the display's watchdog, which allows a few "
                               "seconds; use a smaller size, or a GPU with no display",
                               session->activity);
    return JB_SESSION_FAIL(session, JB_STATUS_CRASHED, "%s failed with %s, seen in %s",
                           session->activity, meaning, call);
}

void jb_session_announce(jb_session *session, const char *activity, double seconds)
{
    session->activity = activity;
    // If the main process is gone, so will this one be.
    (void)jb_channel_send(session->channel, &jb_gpu_reply_shape,
                          &(jb_gpu_reply){.activity = activity, .seconds = seconds}, INFINITY);
}

bool jb_session_wait_for_all(jb_session *session)
{
    return jb_session_check(session, session->driver.CtxSynchronize(), "cuCtxSynchronize");
}

bool jb_session_wait(jb_session *session)
{
    return JB_CUDA(session, StreamSynchronize, session->streams[0]);
}

bool jb_session_download(jb_session *session, void *to, CUdeviceptr from, size_t bytes)
{
    return (bytes == 0 ||
            JB_CUDA(session, MemcpyDtoHAsync, to, from, bytes, session->streams[0])) &&
           jb_session_wait(session);
}

bool jb_session_upload(jb_session *session, CUdeviceptr to, const void *from, size_t bytes)
{
    return (bytes == 0 ||
            JB_CUDA(session, MemcpyHtoDAsync, to, from, bytes, session->streams[0])) &&
           jb_session_wait(session);
}

bool jb_session_copy(jb_session *session, CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    return bytes == 0 || JB_CUDA(session, MemcpyDtoDAsync, to, from, bytes, session->streams[0]);
}

bool jb_session_set(jb_session *session, CUdeviceptr to, int byte, size_t bytes)
{
    return bytes == 0 ||
           JB_CUDA(session, MemsetD8Async, to, (unsigned char)byte, bytes, session->streams[0]);
}

bool jb_session_launch(jb_session *session, CUstream stream, CUfunction kernel, size_t items,
                       void **parameters)
{
    size_t wanted = items / JB_SUPPORT_BLOCK + 1;
    size_t resident =
        (size_t)session->gpu.sm_count * (size_t)session->gpu.max_threads_per_sm / JB_SUPPORT_BLOCK;
    CUlaunchConfig config = {.gridDimX = (unsigned)(wanted < resident ? wanted : resident),
                             .gridDimY = 1,
                             .gridDimZ = 1,
                             .blockDimX = items == 1 ? 32 : JB_SUPPORT_BLOCK,
                             .blockDimY = 1,
                             .blockDimZ = 1,
                             .hStream = stream};
    session->queued++;
    return JB_CUDA(session, LaunchKernelEx, &config, kernel, parameters, NULL);
}

bool jb_session_launch_over(jb_session *session, CUfunction kernel, jb_region_list regions,
                            size_t items, void **parameters, int *done)
{
    jb_regions some;
    parameters[0] = &some;
    for (size_t first = 0; first < regions.count; first += JB_MOST_REGIONS) {
        some = (jb_regions){0};
        for (; some.count < JB_MOST_REGIONS && first + (size_t)some.count < regions.count;
             some.count++)
            some.items[some.count] = regions.items[first + (size_t)some.count];
        if (done)
            *done = (int)first;
        if (!jb_session_launch(session, session->streams[0], kernel, items, parameters))
            return false;
    }
    parameters[0] = NULL;
    return true;
}

bool jb_session_query(jb_session *session, CUfunction kernel, size_t items, void **parameters,
                      void *answer, size_t bytes)
{
    return jb_session_set(session, session->scratch, 0, bytes) &&
           jb_session_launch(session, session->streams[0], kernel, items, parameters) &&
           jb_session_download(session, answer, session->scratch, bytes);
}
