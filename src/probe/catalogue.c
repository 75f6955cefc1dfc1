#include "probe/catalogue.h"

#define KI ((size_t)1 << 10)
#define MI ((size_t)1 << 20)

typedef struct catalogue {
    jb_arena *arena;
    jb_probe_problems problems;
} catalogue;

static void add_size(catalogue *all, const char *name, jb_value value)
{
    JB_PUSH(all->arena, JB_LAST(all->problems)->sizes, (jb_setting){name, value});
}

static void add_problem(catalogue *all, const char *spec, int samples, const char *size,
                        jb_value value)
{
    JB_PUSH(all->arena, all->problems, (jb_probe_problem){.spec = spec, .samples = samples});
    add_size(all, size, value);
}

static void add_point(catalogue *all, const char *variant, jb_probe_operation operation)
{
    JB_PUSH(all->arena, JB_LAST(all->problems)->points, (jb_probe_point){variant, operation});
}

// The smaller ones give an answer on a GPU that has no room for two buffers of 1 GiB.
static void add_device_copies(catalogue *all)
{
    static const size_t sizes[] = {128 * MI, 512 * MI, 1024 * MI};
    for (size_t i = 0; i < JB_COUNT(sizes); i++) {
        add_problem(all, "device_copy", 32, "bytes", jb_value_int((int64_t)sizes[i]));
        add_point(all, "default", (jb_probe_operation){JB_PROBE_DEVICE_COPY, .bytes = sizes[i]});
    }
}

static void add_transfers(catalogue *all, const char *spec, jb_probe_action action)
{
    static const struct {
        size_t bytes;
        int samples;
    } sizes[] = {{4 * KI, 200}, {64 * KI, 200}, {MI, 100}, {16 * MI, 32}, {256 * MI, 10}};
    for (size_t i = 0; i < JB_COUNT(sizes); i++) {
        size_t bytes = sizes[i].bytes;
        add_problem(all, spec, sizes[i].samples, "bytes", jb_value_int((int64_t)bytes));
        add_point(all, "pageable", (jb_probe_operation){action, .bytes = bytes});
        add_point(all, "pinned", (jb_probe_operation){action, .bytes = bytes, .pinned = true});
    }
}

static void add_launches(catalogue *all, int kernels, bool wait)
{
    jb_probe_action action = wait ? JB_PROBE_LAUNCH_AND_WAIT : JB_PROBE_LAUNCH;
    add_problem(all, "launch", kernels == 1 ? 500 : 100, "kernels", jb_value_int(kernels));
    add_size(all, "until", jb_value_word(wait ? "finished" : "queued"));
    add_point(all, "direct", (jb_probe_operation){action, .kernels = kernels});
    add_point(all, "graph", (jb_probe_operation){action, .kernels = kernels, .graph = true});
}

static void add_call(catalogue *all, const char *name, jb_probe_action action)
{
    add_problem(all, "driver_call", 500, "call", jb_value_word(name));
    add_point(all, "default", (jb_probe_operation){.action = action});
}

jb_probe_problems jb_probe_catalogue(jb_arena *arena)
{
    catalogue all = {.arena = arena};
    add_device_copies(&all);
    add_transfers(&all, "upload", JB_PROBE_UPLOAD);
    add_transfers(&all, "download", JB_PROBE_DOWNLOAD);
    add_launches(&all, 1, false);
    add_launches(&all, 1, true);
    add_launches(&all, 100, false);
    add_launches(&all, 100, true);
    add_call(&all, "stream_create", JB_PROBE_CREATE_STREAM);
    add_call(&all, "stream_sync", JB_PROBE_WAIT_FOR_STREAM);
    add_call(&all, "event_record", JB_PROBE_RECORD_EVENT);
    add_call(&all, "event_record_sync", JB_PROBE_RECORD_EVENT_AND_WAIT);
    return all.problems;
}
