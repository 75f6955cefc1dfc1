#include "plan/work.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "spec/flags.h"

enum { MOST_STEPS = 100000 };

static bool resolve_source(jb_evaluator *evaluator, const jb_spec *spec, jb_inputs *inputs,
                           jb_work *work)
{
    const jb_variant *variant = work->variant;
    const jb_source *source =
        variant->code ? jb_inputs_inline_code(inputs, spec, variant->code) : NULL;
    const char *name = NULL;
    if (!jb_evaluate_text(evaluator, variant->source, &name) ||
        (name &&
         !jb_inputs_source(inputs, jb_path_join(evaluator->environment.arena, spec->folder, name),
                           variant->source->place, &source, evaluator->error)))
        return false;
    work->buildable &= source != NULL;
    if (source)
        work->request.source = *source;
    return true;
}

// Text that the build depends on: "" and unbuildable if it is unresolved.
static bool resolve_build_text(jb_evaluator *evaluator, const jb_template *pattern, jb_work *work,
                               const char **text)
{
    if (!jb_evaluate_text(evaluator, pattern, text))
        return false;
    work->buildable &= *text != NULL;
    *text = *text ? *text : "";
    return true;
}

static bool resolve_flags(jb_evaluator *evaluator, jb_templates flags, bool is_reference,
                          jb_work *work)
{
    jb_strings *words = &work->request.flags;
    JB_EACH (flag, flags) {
        const char *text = NULL;
        if (!resolve_build_text(evaluator, *flag, work, &text))
            return false;
        // A reference goes without swept flags, but its source may not compile without its macros.
        const char *option = *text != '-' && words->count > 0 ? *JB_LAST(*words) : text;
        bool is_preprocessor = jb_string_starts(option, "-D") || jb_string_starts(option, "-U") ||
                               jb_string_starts(option, "-I");
        if (is_reference && !jb_template_constant(*flag) && !is_preprocessor) {
            words->count -= option != text && !strchr(option, '=');
            continue;
        }
        if (!jb_flags_add(evaluator->environment.arena, words, text, (*flag)->place,
                          evaluator->error))
            return false;
    }
    return true;
}

static bool resolve_request(jb_evaluator *evaluator, const jb_work_choice *choice,
                            jb_inputs *inputs, jb_work *work)
{
    const jb_variant *variant = work->variant;
    int capability = evaluator->device->capability;
    work->request = (jb_request){
        .flags_folder = choice->spec->folder,
        .include = choice->spec->include,
        .arch = choice->arch.capability || !capability ? choice->arch
                                                       : jb_arch_make(capability, 0, false),
        .compiler = variant->compiler,
        .host = variant->host,
    };
    work->buildable = work->request.arch.capability != 0;
    JB_EACH (define, variant->defines) {
        jb_macro macro = {define->name, NULL};
        if (!resolve_build_text(evaluator, define->value, work, &macro.value))
            return false;
        JB_PUSH(evaluator->environment.arena, work->request.defines, macro);
    }
    return resolve_source(evaluator, choice->spec, inputs, work) &&
           resolve_flags(evaluator, variant->flags, variant->is_reference, work) &&
           resolve_flags(evaluator, variant->flag_sets[choice->flag_set], false, work);
}

static bool resolve_dimensions(jb_evaluator *evaluator, jb_exprs exprs, const char *what,
                               int64_t least, int64_t *dimensions)
{
    for (size_t i = 0; i < 3; i++) {
        dimensions[i] = 1;
        if (i < exprs.count &&
            !jb_evaluate_count(evaluator, exprs.items[i], what, least, &dimensions[i]))
            return false;
    }
    return true;
}

static bool resolve_launch(jb_evaluator *evaluator, const jb_launch_spec *spec, jb_launch *launch)
{
    bool by_threads = spec->threads.count > 0;
    int64_t carveout = -1;
    if (!resolve_dimensions(evaluator, spec->block, "block", 1, launch->block) ||
        !resolve_dimensions(evaluator, by_threads ? spec->threads : spec->grid,
                            by_threads ? "threads" : "grid", 0, launch->grid) ||
        (spec->cluster.count > 0 &&
         !resolve_dimensions(evaluator, spec->cluster, "cluster", 1, launch->cluster)) ||
        !jb_evaluate_count(evaluator, spec->shared, "shared", 0, &launch->shared) ||
        !jb_evaluate_count(evaluator, spec->carveout, "carveout", -1, &carveout))
        return false;
    if (carveout > 100)
        return JB_FAIL_AT(evaluator->error, spec->carveout->place,
                          "'carveout' is a percentage, from 0 to 100");
    for (size_t i = 0; by_threads && i < 3; i++) {
        int64_t threads = launch->grid[i], block = launch->block[i];
        launch->grid[i] = threads < 0 || block < 0 ? -1 : threads / block + (threads % block != 0);
    }
    launch->carveout = (int)carveout;
    launch->cooperative = spec->cooperative;
    return true;
}

static bool pass_expr(jb_evaluator *evaluator, const jb_expr *expr, jb_work_step *step)
{
    JB_PUSH(evaluator->environment.arena, step->pass,
            (jb_passed){jb_value_int(0), expr ? expr->text : "0"});
    return !expr || jb_evaluate(evaluator, expr, &JB_LAST(step->pass)->value);
}

static bool resolve_pass(jb_evaluator *evaluator, const jb_step_spec *spec, jb_work_step *step)
{
    const jb_variant *variant = evaluator->variant;
    if (spec->pass) {
        JB_EACH (expr, *spec->pass)
            if (!pass_expr(evaluator, *expr, step))
                return false;
        return true;
    }
    JB_EACH (arg, variant->args) {
        if (arg->symbol)
            continue;
        JB_PUSH(evaluator->environment.arena, step->pass, (jb_passed){.text = arg->name});
        if (!jb_evaluate_slot(evaluator, jb_scope_find(&variant->scope, arg->name), arg->place,
                              &JB_LAST(step->pass)->value))
            return false;
    }
    return true;
}

static bool resolve_fill(jb_evaluator *evaluator, const jb_step_spec *spec, jb_work_step *step)
{
    if (!pass_expr(evaluator, spec->fill, step) || !pass_expr(evaluator, spec->value, step))
        return false;
    jb_value buffer = step->pass.items[0].value;
    return buffer.kind == JB_VALUE_UNRESOLVED ||
           (buffer.kind == JB_VALUE_BUFFER && buffer.integer == 0) ||
           JB_FAIL_AT(evaluator->error, spec->fill->place, "'fill' must name a buffer, not '%s'",
                      spec->fill->text);
}

static bool resolve_step(jb_evaluator *evaluator, const jb_step_spec *spec, jb_work *work)
{
    jb_arena *arena = evaluator->environment.arena;
    JB_PUSH(arena, work->steps, (jb_work_step){.kernel = -1, .untimed = spec->untimed});
    jb_work_step *step = JB_LAST(work->steps);
    if (spec->fill)
        return resolve_fill(evaluator, spec, step);
    const char *kernel = NULL;
    if (!resolve_build_text(evaluator, spec->kernel, work, &kernel))
        return false;
    if (jb_strings_find(work->request.kernels, kernel) < 0)
        JB_PUSH(arena, work->request.kernels, kernel);
    step->kernel = jb_strings_find(work->request.kernels, kernel);
    return resolve_pass(evaluator, spec, step) &&
           (!spec->launch || resolve_launch(evaluator, spec->launch, &step->launch));
}

static bool resolve_steps(jb_evaluator *evaluator, jb_work *work)
{
    JB_EACH (spec, work->variant->steps) {
        int64_t repeat = 1;
        if (!jb_evaluate_count(evaluator, spec->repeat, "repeat", 0, &repeat))
            return false;
        if (repeat > MOST_STEPS - (int64_t)work->steps.count)
            return JB_FAIL_AT(evaluator->error, spec->place,
                              "one execution cannot have more than %d steps", MOST_STEPS);
        for (int64_t i = 0; i < (repeat < 0 ? 1 : repeat); i++) {
            if (spec->repeat)
                jb_evaluator_set_step(evaluator, i);
            if (!resolve_step(evaluator, spec, work))
                return false;
        }
        if (spec->repeat)
            jb_evaluator_set_step(evaluator, -1);
    }
    return true;
}

static bool resolve_metrics(jb_evaluator *evaluator, const jb_metrics_spec *spec,
                            jb_metrics *metrics)
{
    *metrics = (jb_metrics){NAN, NAN, NAN};
    return !spec || (jb_evaluate_amount(evaluator, spec->bytes, "bytes", &metrics->bytes) &&
                     jb_evaluate_amount(evaluator, spec->flops, "flops", &metrics->flops) &&
                     jb_evaluate_amount(evaluator, spec->items, "items", &metrics->items));
}

bool jb_work_resolve(jb_arena *arena, const jb_work_choice *choice, const jb_device_facts *device,
                     jb_inputs *inputs, jb_work *work, jb_error *error)
{
    const jb_variant *variant = choice->variant;
    jb_evaluator evaluator = jb_evaluator_make(arena, variant, device, error);
    jb_evaluator_set_axes(&evaluator, choice->axes);
    *work = (jb_work){.variant = variant, .values = evaluator.values};
    bool kept; // evaluated again only to learn what it leaves unresolved
    // The args come last, because a repeated step forgets the values that they leave behind.
    bool ok =
        jb_evaluate_where(&evaluator, &kept) && resolve_request(&evaluator, choice, inputs, work) &&
        resolve_steps(&evaluator, work) &&
        resolve_metrics(&evaluator, variant->metrics, &work->metrics) &&
        jb_measure_evaluate(variant->measure, &evaluator.environment, &work->measure, error) &&
        jb_work_resolve_args(&evaluator, choice->spec, inputs, work);
    work->unresolved = evaluator.unresolved;
    return ok;
}

const jb_work_step *jb_work_main_step(const jb_work *work)
{
    JB_EACH (step, work->steps)
        if (step->kernel >= 0 && !step->untimed)
            return step;
    return NULL;
}

bool jb_launch_is_empty(const jb_launch *launch)
{
    return !launch->grid[0] || !launch->grid[1] || !launch->grid[2];
}

double jb_metrics_for_rank(const jb_metrics *metrics, jb_rank rank)
{
    return rank == JB_RANK_BYTES   ? metrics->bytes
           : rank == JB_RANK_FLOPS ? metrics->flops
           : rank == JB_RANK_ITEMS ? metrics->items
                                   : 1;
}
