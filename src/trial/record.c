#include "trial/record.h"

#include <math.h>
#include <string.h>

static jb_launch_record *record_launch(jb_arena *arena, const jb_work *work)
{
    const jb_work_step *main_step = jb_work_main_step(work);
    if (!main_step)
        return NULL;
    jb_launch_record *launch = JB_NEW(arena, jb_launch_record);
    memcpy(launch->grid, main_step->launch.grid, sizeof launch->grid);
    memcpy(launch->block, main_step->launch.block, sizeof launch->block);
    launch->shared = main_step->launch.shared;
    JB_EACH (step, work->steps)
        launch->launches +=
            step->kernel >= 0 && !step->untimed && !jb_launch_is_empty(&step->launch);
    return launch;
}

jb_result *jb_record_plan(jb_arena *arena, const jb_problem *problem, const jb_point *point,
                          const jb_work *work, const jb_result *previous)
{
    const jb_spec *spec = point->choice.spec;
    jb_arena scratch = {0};
    bool same_measure =
        previous &&
        jb_settings_equal(previous->measure, jb_measure_settings(&scratch, &work->measure));
    jb_arena_free(&scratch);

    jb_result *result = JB_NEW(arena, jb_result);
    *result = (jb_result){
        .id = point->id,
        .spec = spec->name,
        .variant = work->variant->name,
        .sizes = problem->sizes,
        .params = jb_point_params(arena, point),
        .flag_set = spec->flag_sets.items[point->choice.flag_set].name,
        .arch = jb_string_copy(arena, jb_arch_name(&work->request.arch)),
        .yardstick = work->variant->yardstick,
        .rank = jb_rank_names[spec->rank],
        .launch = record_launch(arena, work),
        .measure = same_measure ? previous->measure : jb_measure_settings(arena, &work->measure),
    };
    JB_EACH (fact, work->unresolved)
        JB_PUSH(arena, result->unresolved, *fact);
    return result;
}

jb_build_record *jb_build_record_make(jb_arena *arena, const jb_binary *binary)
{
    bool built = binary->outcome == JB_BUILD_OK;
    jb_resources resources = built ? jb_binary_resources(binary) : jb_resources_unknown;
    jb_build_record *build = JB_NEW(arena, jb_build_record);
    *build = (jb_build_record){
        .options = binary->options,
        .registers = resources.registers,
        .shared_bytes = resources.shared_bytes,
        .stack_bytes = resources.stack_bytes,
        .spill_bytes = resources.spill_bytes,
        .code_bytes = resources.code_bytes,
        .code_hash = built ? jb_hash_text(arena, jb_binary_code_hash(binary), 32) : NULL,
        .compile_ms = round(100 * binary->compile_ms) / 100,
        .cached = binary->cached,
        .load_ms = NAN,
        .first_launch_ms = NAN,
        .occupancy = NAN,
    };
    return build;
}

void jb_record_build(jb_arena *arena, jb_result *result, const jb_binary *binary)
{
    result->build = jb_build_record_make(arena, binary);
    JB_EACH (note, binary->notes)
        jb_record_warning(arena, &result->warnings, *note);
}

void jb_build_record_add(jb_build_record *build, const jb_gpu_findings *findings)
{
    build->load_ms = findings->load_ms;
    build->first_launch_ms = findings->first_launch_ms;
    build->occupancy = findings->occupancy;
    // PTX has resources only once the driver has compiled it.
    if (build->registers < 0) {
        build->registers = findings->resources.registers;
        build->shared_bytes = findings->resources.shared_bytes;
        build->stack_bytes = findings->resources.stack_bytes;
    }
}

void jb_record_verification(jb_arena *arena, jb_result *result, const char *against,
                            const jb_gpu_findings *findings)
{
    bool compared = strcmp(against, "none") != 0;
    result->verify = JB_NEW(arena, jb_verify_record);
    *result->verify =
        (jb_verify_record){against, compared ? findings->max_abs : NAN,
                           compared ? findings->max_rel : NAN, compared ? findings->max_ulp : NAN};
}

void jb_record_status(jb_arena *arena, jb_result *result, jb_status status, const char *message)
{
    result->status = status;
    result->message = jb_string_copy(arena, message);
    if (status == JB_STATUS_OK)
        return;
    result->time_us = NULL;
    result->rates = NULL;
    result->energy = NULL;
    result->versus = result->versus_leader = NULL;
    result->best = false;
    result->contest = NULL;
}

// The L2 still holds some of a kernel's writes when its time ends, and with a warm cache its reads.
static bool is_near_l2(const jb_job *job, double bytes_moved, const jb_gpu_description *gpu)
{
    const double many_times = 10;
    double held = 0;
    JB_EACH (buffer, job->buffers)
        held += (double)jb_buffer_bytes(buffer) * job->measure.streams;
    return fmin(held, bytes_moved) < many_times * gpu->l2_bytes;
}

void jb_record_time(jb_arena *arena, jb_result *result, const jb_runner *runner,
                    const jb_metrics *metrics, const jb_gpu_description *gpu)
{
    const jb_job *job = runner->job;
    result->time_us = jb_time_record_make(arena, runner->contender.samples);
    result->time_us->method = jb_method_names[runner->method];
    result->time_us->subtracted = runner->subtracted_us;
    if (isnan(metrics->bytes) && isnan(metrics->flops) && isnan(metrics->items))
        return;
    double per_second = job->measure.streams * 1e6 / result->time_us->median,
           gb_per_s = metrics->bytes * per_second / 1e9;
    result->rates = JB_NEW(arena, jb_rates_record);
    *result->rates =
        (jb_rates_record){gb_per_s, metrics->flops * per_second / 1e9, metrics->items * per_second,
                          100 * gb_per_s / jb_gpu_peak_gb_per_s(gpu)};
    if (!isnan(result->rates->percent_of_peak) &&
        is_near_l2(job, metrics->bytes * job->measure.streams, gpu))
        jb_record_warning(
            arena, &result->warnings,
            jb_string_printf(
                arena,
                "the working set is under 10 times the L2's %d MiB, so the share of peak "
                "is not DRAM bandwidth alone; use a larger size to judge that",
                gpu->l2_bytes >> 20));
}

void jb_record_warning(jb_arena *arena, jb_strings *warnings, const char *warning)
{
    if (jb_strings_find(*warnings, warning) < 0)
        JB_PUSH(arena, *warnings, jb_string_copy(arena, warning));
}
