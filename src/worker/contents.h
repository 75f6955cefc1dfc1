// Buffers' initial and expected contents, made once for each key. Private to the worker.
#pragma once

#include "worker/staged.h"

// Equal only for equal contents.
jb_hash jb_contents_key(const jb_job *job, const jb_buffer *buffer, const jb_filling *filling,
                        int set);

// Makes them if they are new, but for an oracle's, which are only given room.
bool jb_contents_make(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                      const jb_filling *filling, int set, jb_block **block);

bool jb_contents_dump(jb_session *session, const jb_staged_buffer *buffer);
