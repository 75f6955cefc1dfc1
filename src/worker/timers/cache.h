// Empties the L2. Private to the worker.
#pragma once

#include "worker/session.h"

bool jb_cache_start(jb_session *session);

// Queues work that leaves it with clean lines of no use to anyone, none of them pinned.
bool jb_cache_flush(jb_session *session);

// Queues work that leaves it with dirty ones.
bool jb_cache_dirty(jb_session *session);
