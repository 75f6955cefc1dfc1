// The parts of a point that results files don't show.
#include "unit.h"

#include <math.h>
#include <stdlib.h>

#include "plan/plan.h"

static const char common[] = "code: ''\n"
                             "arch: sm_90\n"
                             "sizes: {n: 64}\n"
                             "launch: {threads: n, block: 32}\n";

#define BUFFERS                                                                                    \
    "args:\n- {name: out, type: f32, count: n, role: out}\n- {name: in, type: f32, count: n}\n"

static jb_arena arena;

static int free_arena(void **state)
{
    (void)state;
    jb_arena_free(&arena);
    return 0;
}

// Of the spec's last point, or of that point's reference.
static jb_work resolve(const char *keys, bool reference)
{
    jb_text text = {.arena = &arena};
    jb_text_printf(&text, "%s%s", common, keys);
    jb_spec *spec;
    jb_plan *plan;
    jb_work work;
    jb_error error;
    if (!jb_spec_parse(&arena, "spec.yaml", (jb_bytes){text.data, text.length}, NULL, &spec,
                       &error) ||
        !jb_plan_make(&arena, spec, &(jb_device_facts){0}, (jb_filters){0}, &plan, &error) ||
        !(reference ? jb_plan_reference_work : jb_plan_work)(
            plan, &arena, *JB_LAST(plan->problems.items->points), &work, &error)) {
        fail_msg("%s", error.message);
        abort(); // cmocka does not declare that a failure never returns
    }
    return work;
}

// "kernel(argument, ...)" for each step; a buffer shows its offset.
static const char *describe_steps(const jb_work *work)
{
    jb_text text = {.arena = &arena};
    JB_EACH (step, work->steps) {
        jb_strings passed = {0};
        JB_EACH (item, step->pass) {
            jb_value value = item->value;
            JB_PUSH(&arena, passed,
                    value.kind == JB_VALUE_BUFFER
                        ? jb_string_printf(&arena, "%s+%d",
                                           work->variant->args.items[value.arg].name,
                                           (int)value.integer)
                        : jb_value_text(&arena, value));
        }
        jb_text_separate(&text, " ");
        jb_text_printf(&text, "%s%s(%s)", step->untimed ? "untimed " : "",
                       step->kernel < 0 ? "fill" : work->request.kernels.items[step->kernel],
                       jb_strings_join(&arena, passed, ", "));
    }
    return jb_text_string(&text);
}

TEST(all_args_but_symbols_are_passed_in_their_declared_type)
{
    jb_work work =
        resolve("kernel: k\n" BUFFERS "- {name: table, type: f32, count: 4, symbol: true}\n"
                "- {name: scale, type: f16, value: 0.1}\n- {name: len, value: n / 4}\n",
                false);
    assert_string_equal(describe_steps(&work), "k(out+0, in+0, 0.0999755859375, 16)");
}

TEST(steps_inherit_and_repeat)
{
    jb_work work = resolve(
        BUFFERS "let: {odd: step % 2}\n"
                "pass: [out, null]\n"
                "steps:\n"
                "- {fill: out, value: 7, timed: false}\n"
                "- {kernel: a, launch: {grid: 5, cluster: 5, carveout: 0, cooperative: on}}\n"
                "- {kernel: b<$odd>, repeat: 3, pass: ['odd ? in : out + step', 1 + in]}\n",
        false);
    assert_string_equal(describe_steps(&work), "untimed fill(out+0, 7) a(out+0, null) b<0>(out+0, "
                                               "in+1) b<1>(in+0, in+1) b<0>(out+2, in+1)");
    assert_int_equal(work.request.kernels.count, 3);
    jb_launch own = {{5, 1, 1}, {32, 1, 1}, {5, 1, 1}, .cooperative = 1};
    jb_launch inherited = {{2, 1, 1}, {32, 1, 1}, .carveout = -1};
    assert_memory_equal(&work.steps.items[1].launch, &own, sizeof own);
    assert_memory_equal(&work.steps.items[4].launch, &inherited, sizeof inherited);
}

TEST(a_variant_changes_args_by_name_and_metrics_by_key)
{
    jb_work work = resolve(
        "kernel: k\nmetrics: {bytes: 8 * n, flops: n}\n" BUFFERS "variants:\n"
        "- name: v\n"
        "  metrics: {flops: null, items: n / 2}\n"
        "  args: [{name: more, value: 3}, {name: out, count: 2, atol: 0.5, outliers: 25%}]\n",
        false);
    assert_string_equal(describe_steps(&work), "k(out+0, in+0, 3)");
    const jb_work_arg *out = work.args.items;
    assert_true(out->count == 2 && out->spec->role == JB_ROLE_OUT &&
                out->type.scalar == JB_SCALAR_F32);
    assert_true(isnan(out->rtol) && out->atol == 0.5 && out->outliers == 0.25);
    assert_true(work.metrics.bytes == 512 && isnan(work.metrics.flops) && work.metrics.items == 32);
}

TEST(a_reference_has_the_data_but_not_the_method_or_the_swept_flags)
{
    jb_work work =
        resolve("params: {fused: false, tile: 4}\n"
                "flags: -lineinfo -fmad=$fused -DTILE=$tile -maxrregcount $(8 * tile)\n"
                "flag_sets: {fast: [--use_fast_math]}\n" BUFFERS "reference: {kernel: plain}\n"
                "variants:\n"
                "- {name: v, kernel: k, flags: -G, pass: [in], launch: {block: 1},\n"
                "   args: [{name: in, count: 3}]}\n",
                true);
    assert_string_equal(describe_steps(&work), "plain(out+0, in+0)");
    assert_string_equal(jb_strings_join(&arena, work.request.flags, " "), "-lineinfo -DTILE=4");
    assert_int_equal(work.steps.items->launch.block[0], 32);
    assert_int_equal(work.args.items[1].count, 3);
}

TEST(a_host_reference_is_built_with_nvcc)
{
    jb_work work =
        resolve("kernel: k\nreference: {host: on_cpu, pass: [in, out, n]}\n" BUFFERS, true);
    assert_string_equal(describe_steps(&work), "on_cpu(in+0, out+0, 64)");
    assert_true(work.request.host && work.request.compiler == JB_COMPILER_NVCC);
}

TEST(a_struct_is_given_by_fields_and_a_tensor_map_by_extents)
{
    jb_work work = resolve(
        "kernel: k\n" BUFFERS
        "- {name: p, type: 'ns::P', value: {data: in + 1, at: {xy: [2, 3]}, rows: [{k: 4}]}}\n"
        "- {name: m, tensor_map: {of: in, dims: [8, n / 8], box: [4, 2], swizzle: 64B}}\n",
        false);
    const jb_work_part *parts = work.args.items[2].parts.items;
    assert_true(parts[0].lanes.items->kind == JB_VALUE_BUFFER &&
                parts[0].lanes.items->integer == 1);
    assert_string_equal(parts[1].path, "at.xy");
    assert_int_equal(parts[1].lanes.items[1].integer, 3);
    assert_string_equal(work.request.layouts.items[parts[2].layout].path, "rows[0].k");
    jb_tensor_map map = work.args.items[3].tensor_map;
    assert_true(work.args.items[3].over.arg == 1 && map.rank == 2 && map.swizzle_bytes == 64);
    assert_true(map.dims[1] == 8 && map.box[0] == 4 && map.strides[0] == 0);
}

#define CASE(name) cmocka_unit_test_teardown(name, free_arena)

RUN_TESTS(CASE(all_args_but_symbols_are_passed_in_their_declared_type),
          CASE(steps_inherit_and_repeat), CASE(a_variant_changes_args_by_name_and_metrics_by_key),
          CASE(a_reference_has_the_data_but_not_the_method_or_the_swept_flags),
          CASE(a_host_reference_is_built_with_nvcc),
          CASE(a_struct_is_given_by_fields_and_a_tensor_map_by_extents))
