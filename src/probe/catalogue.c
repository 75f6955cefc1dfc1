#include "probe/catalogue.h"

#include <math.h>

enum { KI = 1 << 10, MI = 1 << 20 };

typedef struct catalogue {
    jb_arena *arena;
    jb_probe_problems problems;
    jb_probe_point *point; // the last
} catalogue;

static void add_size(catalogue *all, const char *name, jb_value value)
{
    JB_PUSH(all->arena, JB_LAST(all->problems)->sizes, (jb_setting){name, value});
}

static void add_problem(catalogue *all, const char *spec, const char *size, jb_value value)
{
    JB_PUSH(all->arena, all->problems, (jb_probe_problem){.spec = spec});
    add_size(all, size, value);
}

// The samples are fixed, so that `probe` takes about as long everywhere.
static jb_job *add_point(catalogue *all, const char *variant, int samples)
{
    jb_job job = {.measure = jb_measure_defaults, .bare = true, .until_queued = true};
    job.measure.cache = JB_CACHE_WARM;
    job.measure.span = JB_SPAN_WALL;
    job.measure.samples = samples;
    job.measure.warmup = samples / 4;
    JB_PUSH(all->arena, JB_LAST(all->problems)->points,
            (jb_probe_point){variant, job, {NAN, NAN, NAN}});
    all->point = JB_LAST(JB_LAST(all->problems)->points);
    return &all->point->job;
}

static jb_step *add_step(catalogue *all, enum jb_action action, int bytes)
{
    jb_step step = {JB_STEP_OPERATION};
    jb_operation operation = {action, bytes};
    JB_PUSH(all->arena, step.call.parameters,
            (jb_parameter){{JB_CLONE(all->arena, &operation), sizeof operation}});
    JB_PUSH(all->arena, all->point->job.steps, step);
    return JB_LAST(all->point->job.steps);
}

// The untimed copy keeps the GPU busy while the timed one is queued, and leaves the L2 as full of
// writes as that will. Each byte is read and written, and the peak counts both.
static void add_device_copy(catalogue *all, int bytes)
{
    add_problem(all, "device_copy", "bytes", jb_value_int(bytes));
    jb_measure *measure = &add_point(all, "default", 32)->measure;
    measure->span = JB_SPAN_GPU;
    measure->timer = JB_TIMER_EVENTS;
    add_step(all, JB_ACTION_DEVICE_COPY, bytes)->untimed = true;
    add_step(all, JB_ACTION_DEVICE_COPY, bytes);
    all->point->metrics.bytes = 2.0 * bytes;
}

static void add_transfers(catalogue *all, const char *spec, enum jb_action action)
{
    static const struct {
        int bytes, samples;
    } sizes[] = {{4 * KI, 200}, {64 * KI, 200}, {MI, 100}, {16 * MI, 32}, {256 * MI, 10}};
    for (size_t i = 0; i < JB_COUNT(sizes); i++) {
        add_problem(all, spec, "bytes", jb_value_int(sizes[i].bytes));
        for (jb_copies copies = JB_COPIES_PAGEABLE; copies <= JB_COPIES_PINNED; copies++) {
            add_point(all, jb_copies_names[copies], sizes[i].samples)->measure.copies = copies;
            add_step(all, action, sizes[i].bytes);
            all->point->metrics.bytes = sizes[i].bytes;
        }
    }
}

static void add_launches(catalogue *all, int kernels, bool wait)
{
    add_problem(all, "launch", "kernels", jb_value_int(kernels));
    add_size(all, "until", jb_value_word(wait ? "finished" : "queued"));
    for (jb_submit submit = JB_SUBMIT_DIRECT; submit <= JB_SUBMIT_GRAPH; submit++) {
        jb_job *job = add_point(all, jb_submit_names[submit], kernels == 1 ? 500 : 100);
        job->measure.submit = submit;
        job->until_queued = !wait;
        for (int i = 0; i < kernels; i++)
            add_step(all, JB_ACTION_LAUNCH, 0);
        all->point->metrics.items = kernels;
    }
}

static void add_call(catalogue *all, const char *name, enum jb_action action)
{
    add_problem(all, "driver_call", "call", jb_value_word(name));
    add_point(all, "default", 500);
    if (action == JB_ACTION_CREATE_STREAM)
        add_step(all, JB_ACTION_DESTROY_STREAM, 0)->untimed = true;
    add_step(all, action, 0);
}

jb_probe_problems jb_probe_catalogue(jb_arena *arena)
{
    catalogue all = {.arena = arena};
    // The smaller ones give an answer on a GPU that has no room for two buffers of 1 GiB.
    add_device_copy(&all, 128 * MI);
    add_device_copy(&all, 512 * MI);
    add_device_copy(&all, 1024 * MI);
    add_transfers(&all, "upload", JB_ACTION_UPLOAD);
    add_transfers(&all, "download", JB_ACTION_DOWNLOAD);
    add_launches(&all, 1, false);
    add_launches(&all, 1, true);
    add_launches(&all, 100, false);
    add_launches(&all, 100, true);
    add_call(&all, "stream_create", JB_ACTION_CREATE_STREAM);
    add_call(&all, "stream_sync", JB_ACTION_WAIT_FOR_STREAM);
    add_call(&all, "event_record", JB_ACTION_RECORD_EVENT);
    add_call(&all, "event_record_sync", JB_ACTION_RECORD_EVENT);
    add_step(&all, JB_ACTION_WAIT_FOR_EVENT, 0);
    return all.problems;
}
