// An oracle is another job whose outputs are taken as right: a reference's, or a baseline's.
#pragma once

#include "job/job.h"

// Whether some output has nothing to be compared with yet.
bool jb_job_lacks_expectation(const jb_job *job);

// Has a copy of `source`, in `arena`, give those. Returns NULL, or the name of one that it cannot.
const char *jb_job_appoint_oracle(jb_arena *arena, jb_job *job, const jb_job *source,
                                  const char *title);

// The same for a rival, which must also have the same inputs. Returns NULL, or why it cannot.
const char *jb_job_appoint_baseline(jb_arena *arena, jb_job *job, const jb_job *baseline);

// Whether the buffer's `valid` reads an output that has nothing to be compared with yet.
bool jb_buffer_valid_is_unknown(const jb_job *job, const jb_buffer *buffer);

// What its outputs are compared with, as results name it: the least certain, if they differ.
const char *jb_job_against(const jb_job *job);
