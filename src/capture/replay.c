#include "capture/replay.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "sweep/sweep.h"

bool jb_replay_prepare(const jb_replayer *replayer, const jb_layout *layout, jb_spec_order order)
{
    order.folder = replayer->folder;
    if (!jb_folder_remove(order.folder) && errno != ENOENT)
        return JB_FAIL(replayer->error, JB_EXIT_MACHINE, "cannot remove %s: %s", order.folder,
                       strerror(errno));
    return jb_folder_create(order.folder, replayer->error) &&
           jb_captured_spec_write(layout, &order, replayer->error);
}

static void take_results(jb_arena *arena, const jb_results *results, jb_replays *replays)
{
    JB_EACH (each, results->points) {
        const jb_result *point = *each;
        JB_PUSH(arena, *replays,
                (jb_replayed){jb_string_copy(arena, point->variant),
                              jb_string_copy(arena, point->id), point->status,
                              jb_string_copy(arena, point->message),
                              point->verify ? jb_string_copy(arena, point->verify->weak) : NULL,
                              point->time_us ? point->time_us->median : NAN});
    }
}

static bool run_spec(const jb_replayer *replayer, bool is_trial, jb_replays *replays)
{
    jb_arena *arena = replayer->arena;
    jb_error *error = replayer->error;
    jb_sweep_options options = {"run", .dump = is_trial ? replayer->folder : NULL};
    jb_filter original = {"variant"};
    jb_sweep *sweep;
    JB_PUSH(arena, options.specs, jb_path_join(arena, replayer->folder, JB_CAPTURED_SPEC));
    JB_PUSH(arena, options.devices, replayer->device);
    JB_PUSH(arena, original.values, "original");
    if (!is_trial)
        JB_PUSH(arena, options.filters, original);
    *replays = (jb_replays){0};
    bool ok = jb_sweep_open(&options, JB_GPU_REQUIRED, &sweep, error) && jb_sweep_run(sweep, error);
    if (ok)
        take_results(arena, jb_sweep_finish(sweep, true), replays);
    else if (error->code == JB_EXIT_USAGE)
        JB_PUSH(arena, *replays,
                (jb_replayed){.status = JB_STATUS_BAD_ARGUMENTS,
                              .message = jb_string_copy(arena, error->message)});
    jb_sweep_close(sweep, false);
    return replays->count > 0;
}

// A trial feeds the kernel spoilt data on purpose, and each thread that asserts would say so.
bool jb_replay_run(const jb_replayer *replayer, bool is_trial, jb_replays *replays)
{
    int saved = is_trial ? jb_stderr_mute() : -1;
    bool ok = run_spec(replayer, is_trial, replays);
    jb_stderr_restore(saved);
    return ok;
}

// A trial has several variants, so each file starts with an id.
bool jb_replay_output(const jb_replayer *replayer, const jb_replayed *replay, const jb_piece *piece,
                      jb_bytes *file, const uint8_t **contents)
{
    const char *path = jb_string_printf(replayer->arena, "%s/%s-%s.npy", replayer->folder,
                                        replay->id, piece->name);
    if (!jb_file_map(path, file, replayer->error))
        return false;
    if (file->size < piece->bytes) {
        jb_file_unmap(*file);
        return JB_FAIL(replayer->error, JB_EXIT_MACHINE, "%s is cut short", path);
    }
    *contents = (const uint8_t *)file->data + (file->size - piece->bytes);
    return true;
}
