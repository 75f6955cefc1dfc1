// Whole messages, each one shaped struct, between a worker and its parent.
#pragma once

#include <stdatomic.h>

#include "base/shape.h"

typedef enum jb_channel_status {
    JB_CHANNEL_OK,
    JB_CHANNEL_CLOSED, // the other side is gone, or sent nonsense
    JB_CHANNEL_LATE,
    JB_CHANNEL_INTERRUPTED,
} jb_channel_status;

// Deadlines are on jb_clock_seconds; INFINITY waits for ever. Time spent suspended does not count.
jb_channel_status jb_channel_send(int channel, const jb_shape *shape, const void *message,
                                  double deadline);

// Fills a zeroed `message`, with all it points to in `arena`.
jb_channel_status jb_channel_receive(int channel, jb_arena *arena, const jb_shape *shape,
                                     void *message, double deadline);

// Waits until there is something to read, or the end of input.
jb_channel_status jb_channel_await(int descriptor, double deadline);

// The same, but it is also interrupted once another thread sets `cancelled`.
jb_channel_status jb_channel_await_unless(int descriptor, double deadline,
                                          const atomic_bool *cancelled);
