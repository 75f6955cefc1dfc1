// What serial records and events add to a time. That depends on what precedes a sample, so it is
// measured among the samples themselves: on a small kernel that gets the same lead-up, and whose
// true time is known from concurrent records. Private to the worker.
#pragma once

#include "worker/timers/batch.h"

// Finds the true times that these stages' lead-ups need. It may change which method is selected.
bool jb_overhead_ready(jb_session *session, jb_stages order);

// Adds the stage to `order`, now and then with samples of the small kernel before it.
void jb_overhead_line_up(jb_session *session, jb_method method, jb_stage *stage, jb_stages *order);

// Takes the time if it is of the small kernel, and says whether it was.
bool jb_overhead_take(jb_session *session, jb_method method, const jb_stage *stage, double time_us);

double jb_overhead_us(jb_session *session, jb_method method, const jb_stage *stage);

// Ends a problem, or follows a batch that failed.
void jb_overhead_forget(jb_session *session);
