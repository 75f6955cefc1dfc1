#include "worker/timers/cache.h"

static size_t zero_bytes(const jb_session *session)
{
    return 2 * (size_t)session->gpu.l2_bytes;
}

bool jb_cache_start(jb_session *session)
{
    return JB_CUDA(session, MemAlloc, &session->zeros, zero_bytes(session)) &&
           jb_cache_dirty(session);
}

bool jb_cache_flush(jb_session *session)
{
    CUstream stream = session->streams[0];
    size_t vectors = zero_bytes(session) / 16, lines = zero_bytes(session) / 128;
    return jb_session_launch(session, stream, session->support.flush, vectors,
                             (void *[]){&session->zeros, &vectors}) &&
           jb_session_launch(session, stream, session->support.release, lines,
                             (void *[]){&session->zeros, &lines});
}

bool jb_cache_dirty(jb_session *session)
{
    return jb_session_set(session, session->zeros, 0, zero_bytes(session));
}
