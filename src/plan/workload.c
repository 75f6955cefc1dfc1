#include "plan/workload.h"

#include <math.h>

const char *const jb_workload_settings[] = {"span",    "cache",  "load", "submit",
                                            "streams", "copies", NULL};

const char *jb_work_workload(jb_arena *arena, const jb_work *work)
{
    enum { DIGITS = 16 };
    jb_arena scratch = {0};
    // Buffers count in any order and under any name. Only the compiler knows a struct's size.
    jb_settings buffers = {0};
    JB_EACH (arg, work->args) {
        uint64_t size = jb_type_size(arg->type);
        if (arg->spec->kind == JB_ARG_BUFFER)
            JB_PUSH(
                &scratch, buffers,
                (jb_setting){size ? "bytes" : "structs",
                             jb_value_int((int64_t)((uint64_t)arg->count * (size ? size : 1)))});
    }
    jb_hash hash = jb_settings_hash(buffers);
    const double metrics[] = {work->metrics.bytes, work->metrics.flops, work->metrics.items};
    for (size_t i = 0; i < JB_COUNT(metrics); i++)
        jb_hash_add(&hash, &metrics[i], isnan(metrics[i]) ? 0 : sizeof *metrics);
    jb_settings settings = jb_measure_settings(&scratch, &work->measure);
    for (const char *const *name = jb_workload_settings; *name; name++) {
        jb_value value = jb_settings_get(settings, *name);
        if (value.kind != JB_VALUE_NONE)
            jb_hash_add_string(&hash, jb_value_text(&scratch, value));
    }
    jb_arena_free(&scratch);
    return jb_hash_text(arena, hash, DIGITS);
}
