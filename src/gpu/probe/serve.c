#include "gpu/probe/serve.h"

bool jb_probe_serve(jb_session *session, const jb_gpu_request *request)
{
    (void)request;
    return jb_session_fail_fatally(session, "'probe' is not available in this version");
}
