#include "plan/work.h"

#include <math.h>

#include "base/code.h"
#include "base/file.h"
#include "compile/commands.h"
#include "plan/cpp.h"
#include "plan/revision.h"
#include "spec/flags.h"

enum { MOST_STEPS = 100000, MOST_PASSED = 1000000, MOST_KERNELS = 1000 };

static bool resolve_source(jb_evaluator *evaluator, const jb_spec *spec, jb_inputs *inputs,
                           jb_work *work)
{
    const jb_variant *variant = work->variant;
    const jb_source *source =
        variant->code ? jb_inputs_inline_code(inputs, spec, variant->code) : NULL;
    const char *name = NULL;
    if (!variant->source && !variant->code) { // it has a binary
        work->request.source = (jb_source){spec->document->path, spec->folder, "", 1};
        return true;
    }
    if (!jb_evaluate_text(evaluator, variant->source, &name) ||
        (variant->source && name &&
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

static bool resolve_binary(jb_evaluator *evaluator, const jb_spec *spec, jb_inputs *inputs,
                           jb_work *work)
{
    const jb_variant *variant = work->variant;
    jb_request *request = &work->request;
    jb_arena *arena = evaluator->environment.arena;
    const char *name = NULL;
    if (!variant->binary)
        return true;
    if (!resolve_build_text(evaluator, variant->binary, work, &name))
        return false;
    request->prebuilt = jb_path_join(arena, spec->folder, name);
    return !*name ||
           ((!variant->revision ||
             jb_path_take_revision(arena, inputs, variant, &request->prebuilt, evaluator->error)) &&
            jb_inputs_binary(inputs, request->prebuilt, variant->binary->place,
                             &request->prebuilt_identity, evaluator->error));
}

static bool is_for_preprocessor(const char *flag)
{
    static const char *const prefixes[] = {"-D",
                                           "-U",
                                           "-I",
                                           "-include",
                                           "-isystem",
                                           "--define-macro",
                                           "--undefine-macro",
                                           "--include-path",
                                           "--pre-include",
                                           "--system-include"};
    for (size_t i = 0; i < JB_COUNT(prefixes); i++)
        if (jb_string_starts(flag, prefixes[i]))
            return true;
    return false;
}

static bool is_value_of_previous(const jb_strings *words, size_t at)
{
    return at > 0 && (*words->items[at] != '-' || jb_flag_forwards_next(words->items[at - 1]));
}

// A reference goes without swept flags, but its source may not compile without its macros.
static void drop_swept(jb_strings *words, size_t first)
{
    if (first == words->count)
        return;
    first -= is_value_of_previous(words, first);
    size_t kept = first;
    bool keeping = false;
    for (size_t at = first; at < words->count; at++) {
        if (at == first || !is_value_of_previous(words, at))
            keeping = is_for_preprocessor(words->items[at]);
        if (keeping)
            words->items[kept++] = words->items[at];
    }
    words->count = kept;
}

static bool resolve_flags(jb_evaluator *evaluator, jb_templates flags, bool is_reference,
                          jb_work *work, jb_strings *words)
{
    JB_EACH (flag, flags) {
        const char *text = NULL;
        size_t first = words->count;
        if (!resolve_build_text(evaluator, *flag, work, &text) ||
            !jb_flags_add(evaluator->environment.arena, words, text, (*flag)->place,
                          evaluator->error))
            return false;
        if (is_reference && !jb_template_constant(*flag))
            drop_swept(words, first);
    }
    return true;
}

static bool is_tested_by_preprocessor(const char *source, const char *macro, jb_arena *arena)
{
    for (jb_directive line = {.end = source}; jb_code_next_directive(line.end, &line);)
        if ((jb_directive_is(&line, "if") || jb_directive_is(&line, "elif")) &&
            jb_code_mentions(jb_string_slice(arena, line.start, (size_t)(line.end - line.start)),
                             macro))
            return true;
    return false;
}

static bool resolve_define(jb_evaluator *evaluator, const jb_define *define, jb_work *work)
{
    jb_arena *arena = evaluator->environment.arena;
    const char *source = work->request.source.text, *value = NULL;
    if (!resolve_build_text(evaluator, define->value, work, &value))
        return false;
    const char *spelled = source ? jb_type_spell_out(arena, value, source, true) : value;
    // To #if, f16 may be a header's macro, while __half would silently be 0.
    if (spelled != value && !is_tested_by_preprocessor(source, define->name, arena))
        value = spelled;
    JB_PUSH(arena, work->request.defines, (jb_macro){define->name, value});
    return true;
}

// A source's entry in compile_commands.json is looked up once.
static bool add_project_flags(jb_evaluator *evaluator, const char *commands, jb_inputs *inputs,
                              jb_work *work)
{
    const char *path = work->request.source.path;
    if (!commands || !path || !work->variant->source)
        return true;
    jb_hash key = jb_hash_of_string(commands);
    jb_hash_add_string(&key, path);
    jb_strings *flags = jb_map_get(&inputs->seen, key);
    if (!flags) {
        flags = JB_NEW(inputs->arena, jb_strings);
        if (!jb_commands_flags(inputs->arena, commands, path, flags, evaluator->error))
            return false;
        jb_map_put(inputs->arena, &inputs->seen, key, flags);
        JB_PUSH(inputs->arena, inputs->paths, jb_commands_file(inputs->arena, commands));
    }
    JB_EACH (flag, *flags)
        JB_PUSH(evaluator->environment.arena, work->request.flags, *flag);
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
        .compiler = variant->compilers.items[choice->compiler],
        .toolkit = choice->spec->toolkits.items[choice->toolkit].folder,
        .variant = variant->name,
        .untouched = variant->untouched,
        .host = variant->calls || (variant->host && !variant->python),
        .calls_gpu = variant->calls,
    };
    work->buildable = work->request.arch.capability != 0;
    if (work->request.host) {
        work->request.compiler = JB_COMPILER_NVCC;
        work->request.link = variant->link;
    }
    work->request.optional = variant->optional;
    if (!resolve_source(evaluator, choice->spec, inputs, work) ||
        !resolve_binary(evaluator, choice->spec, inputs, work))
        return false;
    JB_EACH (define, variant->defines)
        if (!resolve_define(evaluator, define, work))
            return false;
    jb_strings *flags = &work->request.flags;
    const jb_spec_overrides *given = &choice->spec->overrides;
    if (!add_project_flags(evaluator, given->compile_commands, inputs, work) ||
        !resolve_flags(evaluator, variant->flags, variant->is_reference, work, flags))
        return false;
    JB_EACH (flag, given->flags)
        JB_PUSH(evaluator->environment.arena, *flags, *flag);
    return resolve_flags(evaluator, variant->flag_sets[choice->flag_set], false, work, flags) &&
           resolve_flags(evaluator, variant->nvcc_flags, false, work, &work->nvcc_flags) &&
           (!variant->revision || !work->request.source.text ||
            !(variant->source || variant->code) ||
            jb_request_take_revision(evaluator->environment.arena, inputs, choice, &work->request,
                                     evaluator->error));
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
        !jb_evaluate_count(evaluator, spec->dependent, "dependent", 0, &launch->dependent) ||
        !jb_evaluate_count(evaluator, spec->carveout, "carveout", -1, &carveout))
        return false;
    if (carveout > 100)
        return JB_REFUSE(evaluator->error, spec->carveout->place,
                         "'shared' takes bytes; leave 'carveout' out for the driver's choice",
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
           JB_REFUSE(evaluator->error, spec->fill->place,
                     "write the name of an arg that has a 'count'; all of it is "
                     "filled",
                     "'fill' must name a buffer, not '%s'", spec->fill->text);
}

static bool resolve_step(jb_evaluator *evaluator, const jb_step_spec *spec, jb_work *work)
{
    jb_arena *arena = evaluator->environment.arena;
    JB_PUSH(arena, work->steps,
            (jb_work_step){.kind = JB_STEP_FILL, .kernel = -1, .untimed = spec->untimed});
    jb_work_step *step = JB_LAST(work->steps);
    if (spec->fill)
        return resolve_fill(evaluator, spec, step);
    const char *kernel = NULL;
    if (!resolve_build_text(evaluator, spec->call ? spec->call : spec->kernel, work, &kernel))
        return false;
    if (work->request.source.text && *work->request.source.text)
        kernel = jb_type_spell_out(arena, kernel, work->request.source.text, false);
    jb_strings_add_once(arena, &work->request.kernels, kernel);
    if (work->request.kernels.count > MOST_KERNELS)
        return JB_REFUSE(evaluator->error, spec->place, "pass 'step' as an argument",
                         "one execution cannot use more than %d kernels", MOST_KERNELS);
    step->kind = spec->call ? JB_STEP_CALL : JB_STEP_KERNEL;
    if (work->variant->host)
        step->kind = JB_STEP_HOST;
    if (step->kind != JB_STEP_KERNEL)
        jb_strings_add_once(arena, &work->request.functions, kernel);
    step->kernel = jb_strings_find(work->request.kernels, kernel);
    return resolve_pass(evaluator, spec, step) &&
           (step->kind != JB_STEP_KERNEL || !spec->launch ||
            resolve_launch(evaluator, spec->launch, &step->launch));
}

static bool resolve_steps(jb_evaluator *evaluator, jb_work *work)
{
    size_t passed = 0;
    JB_EACH (spec, work->variant->steps) {
        int64_t repeat = 1;
        if (!jb_evaluate_count(evaluator, spec->repeat, "repeat", 0, &repeat))
            return false;
        if (repeat > MOST_STEPS - (int64_t)work->steps.count)
            return JB_REFUSE(evaluator->error, spec->place, "lower 'repeat'",
                             "one execution cannot have more than %d steps", MOST_STEPS);
        for (int64_t i = 0; i < (repeat < 0 ? 1 : repeat); i++) {
            if (spec->repeat)
                jb_evaluator_set_step(evaluator, i);
            if (!resolve_step(evaluator, spec, work))
                return false;
            passed += JB_LAST(work->steps)->pass.count;
            if (passed > MOST_PASSED)
                return JB_REFUSE(evaluator->error, spec->place, "lower 'repeat'",
                                 "one execution cannot pass more than %d arguments", MOST_PASSED);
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
    if (!jb_evaluate_where(&evaluator, &kept) ||
        !resolve_request(&evaluator, choice, inputs, work) ||
        !jb_measure_evaluate(variant->measure, &evaluator.environment, &work->measure, error))
        return false;
    jb_cpp_allow_questions(&evaluator, work, choice->answers);
    // The args come last, because a repeated step forgets the values that they leave behind.
    bool ok =

        resolve_steps(&evaluator, work) &&
        (!variant->python || jb_work_resolve_python(&evaluator, choice->spec, inputs, work)) &&
        resolve_metrics(&evaluator, variant->metrics, &work->metrics) &&

        jb_work_resolve_args(&evaluator, choice->spec, inputs, work);
    work->unresolved = evaluator.unresolved;
    return ok && jb_cpp_check_questions(work, choice->answers, error);
}

const jb_work_step *jb_work_main_step(const jb_work *work)
{
    JB_EACH (step, work->steps)
        if (step->kind == JB_STEP_KERNEL && !step->untimed)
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
