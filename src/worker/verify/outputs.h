// Works out what a stage's outputs are compared with, and how closely. Private to the worker.
#pragma once

#include "worker/verify/values.h"

// Fills `stage->outputs`. The stage is placed, and any oracle has given what is expected.
bool jb_outputs_list(jb_session *session, jb_stage *stage);
