// Gives every lane of a buffer one value.
#include "worker/steps/steps.h"

static bool enqueue(jb_session *session, const jb_stage *stage, const jb_staged_step *step,
                    int stream)
{
    (void)stage;
    void **parameters = step->parameters[stream];
    return jb_session_launch(session, session->streams[stream], session->support.fill,
                             *(const uint64_t *)parameters[1] / 16, parameters);
}

const jb_step_runner jb_fill_runner = {NULL, enqueue};
