// Finds checks that could not have failed. Private to the worker.
#pragma once

#include "worker/verify/values.h"

// Gives the reason and what to write, in the request's arena, or NULL. The outputs are listed.
bool jb_stage_find_weakness(jb_session *session, const jb_stage *stage, const char **weak);
