#include "compile/worker.h"

#include <errno.h>
#include <math.h>
#include <sys/resource.h>

#include "base/channel.h"
#include "compile/link.h"
#include "compile/prebuilt.h"

const jb_shape jb_compile_order_shape = JB_STRUCT_SHAPE(
    jb_compile_order, JB_ONE(jb_compile_order, toolkit, jb_toolkit_shape),
    JB_ONE(jb_compile_order, scratch, jb_shape_string), JB_PLAIN(jb_compile_order, alike),
    JB_ONE(jb_compile_order, headers, jb_headers_shape),
    JB_ONE(jb_compile_order, request, jb_request_shape));

// Workers take every core; the process that feeds the GPU must still get one at once.
static void yield_to_others(void)
{
    enum { NICENESS = 5 };
    errno = 0;
    int inherited = getpriority(PRIO_PROCESS, 0);
    if (errno == 0)
        (void)setpriority(PRIO_PROCESS, 0, inherited + NICENESS); // only a lower one is refused
}

int jb_compile_worker_serve(int channel)
{
    yield_to_others();
    for (bool open = true; open;) {
        jb_arena arena = {0};
        jb_compile_order order = {0};
        jb_binary binary = {0};
        open = jb_channel_receive(channel, &arena, &jb_compile_order_shape, &order, INFINITY) ==
               JB_CHANNEL_OK;
        if (open) {
            if (order.request.prebuilt && !order.request.appendix)
                jb_prebuilt_take(&arena, &order, &binary);
            else
                jb_toolchain_of(order.request.compiler)->compile(&arena, &order, &binary);
            jb_link_device_code(&arena, &order.toolkit, &order.request, &binary);
            open = jb_channel_send(channel, &jb_binary_shape, &binary, INFINITY) == JB_CHANNEL_OK;
        }
        jb_arena_free(&arena);
    }
    return JB_EXIT_OK;
}
