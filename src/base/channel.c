#include "base/channel.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/wire.h"

// A signal reaches only one thread, so the others look for it this often.
enum { POLL_MILLISECONDS = 20 };
static const size_t LARGEST_MESSAGE = (size_t)1 << 32;

// A job that a scheduler suspends as a whole has not run out of time when it is continued.
static const double SUSPENDED_SECONDS = 1;

static jb_channel_status await_event(int descriptor, short event, double *deadline,
                                     const atomic_bool *cancelled)
{
    for (double before = jb_clock_seconds();;) {
        if (jb_interrupt_pending() || (cancelled && *cancelled))
            return JB_CHANNEL_INTERRUPTED;
        double left = (*deadline - before) * 1e3;
        struct pollfd watch = {.fd = descriptor, .events = event};
        int ready = poll(&watch, 1, (int)ceil(fmax(0, fmin(left, POLL_MILLISECONDS))));
        if (ready < 0 && errno != EINTR)
            return JB_CHANNEL_CLOSED;
        double now = jb_clock_seconds();
        *deadline += now - before > SUSPENDED_SECONDS ? now - before : 0;
        before = now;
        if (ready > 0)
            return JB_CHANNEL_OK;
        if (left <= 0)
            return JB_CHANNEL_LATE;
    }
}

jb_channel_status jb_channel_await(int descriptor, double deadline)
{
    return await_event(descriptor, POLLIN, &deadline, NULL);
}

jb_channel_status jb_channel_await_unless(int descriptor, double deadline,
                                          const atomic_bool *cancelled)
{
    return await_event(descriptor, POLLIN, &deadline, cancelled);
}

static jb_channel_status transfer(int channel, short direction, char *at, size_t size,
                                  double *deadline)
{
    while (size > 0) {
        jb_channel_status status = await_event(channel, direction, deadline, NULL);
        if (status != JB_CHANNEL_OK)
            return status;
        ssize_t moved = direction == POLLIN ? recv(channel, at, size, MSG_DONTWAIT)
                                            : send(channel, at, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (moved <= 0)
            return JB_CHANNEL_CLOSED;
        at += moved;
        size -= (size_t)moved;
    }
    return JB_CHANNEL_OK;
}

jb_channel_status jb_channel_send(int channel, const jb_shape *shape, const void *message,
                                  double deadline)
{
    jb_arena arena = {0};
    jb_text frame = {.arena = &arena};
    size_t size = 0;
    jb_text_append(&frame, &size, sizeof size);
    jb_wire_write(&frame, shape, message);
    size = frame.length - sizeof size;
    memcpy(frame.data, &size, sizeof size);
    jb_channel_status status = transfer(channel, POLLOUT, frame.data, frame.length, &deadline);
    jb_arena_free(&arena);
    return status;
}

jb_channel_status jb_channel_receive(int channel, jb_arena *arena, const jb_shape *shape,
                                     void *message, double deadline)
{
    size_t size = 0;
    jb_channel_status status = transfer(channel, POLLIN, (char *)&size, sizeof size, &deadline);
    if (status != JB_CHANNEL_OK)
        return status;
    if (size > LARGEST_MESSAGE)
        return JB_CHANNEL_CLOSED;
    jb_arena scratch = {0};
    char *body = jb_arena_alloc(&scratch, size, 1);
    status = transfer(channel, POLLIN, body, size, &deadline);
    if (status == JB_CHANNEL_OK && !jb_wire_read(arena, (jb_bytes){body, size}, shape, message))
        status = JB_CHANNEL_CLOSED;
    jb_arena_free(&scratch);
    return status;
}
