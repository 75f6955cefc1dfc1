#include <math.h>
#include <string.h>

#include "base/file.h"
#include "plan/data.h"
#include "plan/work.h"
#include "spec/number.h"

typedef struct resolving {
    jb_evaluator *evaluator;
    jb_arena *arena;
    const jb_spec *spec;
    jb_inputs *inputs;
    jb_work *work;
} resolving;

static int ask_layout(const resolving *in, const char *type, const char *path)
{
    jb_request *request = &in->work->request;
    JB_EACH (query, request->layouts)
        if (strcmp(query->type, type) == 0 && strcmp(query->path, path) == 0)
            return (int)(query - request->layouts.items);
    JB_PUSH(in->arena, request->layouts, (jb_layout_query){type, path});
    return (int)request->layouts.count - 1;
}

// Catches a mistyped built-in name without compiling anything.
static bool check_source_type(const resolving *in, const jb_work_arg *arg)
{
    const jb_request *request = &in->work->request;
    const char *name = arg->type.name, *text = request->source.text;
    jb_error *error = in->evaluator->error;
    if (strchr(name, '*')) {
        jb_error_set_at(error, arg->spec->type->place, "'%s' is a pointer", name);
        return JB_HINT(error, "give the element's type; 'count' makes it a buffer");
    }
    bool is_macro = false;
    JB_EACH (macro, request->defines)
        is_macro |= strcmp(macro->name, name) == 0;
    JB_EACH (flag, request->flags)
        is_macro |= strstr(*flag, jb_string_printf(in->arena, "%s=", name)) != NULL;
    if (jb_scope_find(&in->work->variant->scope, name) >= 0 && !is_macro) {
        jb_error_set_at(error, arg->spec->type->place, "'%s' is not a type", name);
        return JB_HINT(error, "write $%s for its value", name);
    }
    bool may_exist = is_macro || !jb_is_name(name);
    JB_EACH (flag, request->flags)
        may_exist |= strstr(*flag, name) || strstr(*flag, "include");
    if (may_exist || !text || strstr(text, name) || strstr(text, "##") || strstr(text, "include"))
        return true;
    jb_error_set_at(error, arg->spec->type->place,
                    "'%s' is neither a built-in type nor in the source", name);
    const char *meant = jb_type_from_numpy(in->arena, name);
    return meant ? JB_HINT(error, "did you mean '%s'?", meant)
                 : jb_hint_nearest(error, name, jb_type_names(in->arena));
}

static bool resolve_type(const resolving *in, jb_work_arg *arg)
{
    const char *name = NULL;
    if (!jb_evaluate_text(in->evaluator, arg->spec->type, &name))
        return false;
    in->work->buildable &= name || !arg->spec->type;
    if (!name)
        return true;
    arg->type = jb_type_find(in->arena, name);
    if (arg->type.scalar)
        return true;
    arg->layout = ask_layout(in, arg->type.name, "");
    return check_source_type(in, arg);
}

static bool resolve_value(const resolving *in, jb_work_arg *arg)
{
    if (!resolve_type(in, arg))
        return false;
    JB_EACH (part, arg->spec->value) {
        jb_work_part resolved = {.path = part->path, .layout = arg->layout};
        if (*part->path && arg->type.scalar && arg->type.lanes == 1)
            return JB_REFUSE(in->evaluator->error, arg->spec->place, "give it one value",
                             "'%s' is a %s, which has no field '%s'", arg->spec->name,
                             arg->type.name, part->path);
        if (*part->path && arg->type.name)
            resolved.layout = ask_layout(in, arg->type.name, part->path);
        JB_EACH (lane, part->lanes) {
            JB_PUSH(in->arena, resolved.lanes, (jb_value){0});
            if (!jb_evaluate(in->evaluator, *lane, JB_LAST(resolved.lanes)))
                return false;
        }
        JB_PUSH(in->arena, arg->parts, resolved);
    }
    jb_value converted;
    return jb_evaluate_slot(in->evaluator,
                            jb_scope_find(&in->work->variant->scope, arg->spec->name),
                            arg->spec->place, &converted);
}

static bool resolve_contents(const resolving *in, const jb_contents *contents, jb_work_arg *arg,
                             const jb_data_file **file)
{
    if (!contents)
        return true;
    jb_value value;
    JB_EACH (slot, contents->uses)
        if (!jb_evaluate_slot(in->evaluator, *slot, contents->place, &value))
            return false;
    const char *name = NULL;
    jb_error *error = in->evaluator->error;
    if (!jb_evaluate_text(in->evaluator, contents->file, &name))
        return false;
    if (!name || !arg->type.name)
        return true;
    if (!jb_inputs_data(in->inputs, jb_path_join(in->arena, in->spec->folder, name),
                        contents->file->place, file, error) ||
        !jb_data_file_fit(in->inputs, file, arg->type, &arg->count, contents->file->place, error))
        return false;
    for (size_t i = 0; (*file)->npy && i < (*file)->npy->fields.count; i++)
        ask_layout(in, arg->type.name, (*file)->npy->fields.items[i].path);
    return true;
}

static bool resolve_buffer(const resolving *in, jb_work_arg *arg)
{
    jb_evaluator *evaluator = in->evaluator;
    const jb_arg *spec = arg->spec;
    const char *outliers = NULL;
    arg->count = -1;
    if (!resolve_type(in, arg) ||
        !jb_evaluate_count(evaluator, spec->count, "count", 0, &arg->count) ||
        !jb_evaluate_amount(evaluator, spec->rtol, "rtol", &arg->rtol) ||
        !jb_evaluate_amount(evaluator, spec->atol, "atol", &arg->atol) ||
        !jb_evaluate_text(evaluator, spec->outliers, &outliers) ||
        (outliers &&
         !jb_share_parse(outliers, spec->outliers->place, &arg->outliers, evaluator->error)))
        return false;
    if (arg->outliers >= 1)
        return JB_REFUSE(evaluator->error, spec->outliers->place,
                         "write a small share, such as 0.1%",
                         "'outliers' must be below 100%%, or nothing is checked");
    return resolve_contents(in, spec->init, arg, &arg->init_file) &&
           resolve_contents(in, spec->expect, arg, &arg->expect_file) &&
           resolve_contents(in, spec->valid, arg, NULL);
}

static bool resolve_extents(const resolving *in, jb_exprs exprs, const char *what, int64_t *extents)
{
    for (size_t i = 0; i < exprs.count; i++)
        if (!jb_evaluate_count(in->evaluator, exprs.items[i], what, 1, &extents[i]))
            return false;
    return true;
}

static bool resolve_swizzle(const resolving *in, const jb_template *pattern, int64_t *bytes)
{
    jb_strings names =
        jb_strings_of((const char *[]){"none", "32B", "64B", "128B", "0", "32", "64", "128", NULL});
    const char *name = "none";
    if (!jb_evaluate_text(in->evaluator, pattern, &name))
        return false;
    int found = name ? jb_strings_find(names, name) : 0;
    if (found < 0)
        return JB_REFUSE(in->evaluator->error, pattern->place, "write none, 32B, 64B or 128B",
                         "'%s' is not a swizzle", name);
    *bytes = found % 4 ? 16 << found % 4 : 0;
    return true;
}

static bool resolve_tensor_map(const resolving *in, jb_work_arg *arg)
{
    const jb_tensor_map_spec *spec = arg->spec->tensor_map;
    jb_error *error = in->evaluator->error;
    jb_value of;
    if (!jb_evaluate(in->evaluator, spec->of, &of))
        return false;
    if (of.kind != JB_VALUE_BUFFER && of.kind != JB_VALUE_UNRESOLVED)
        return JB_REFUSE(error, spec->of->place, "write the name of an arg that has a 'count'",
                         "'of' must name a buffer, not '%s'", spec->of->text);
    size_t rank = spec->dims.count;
    if (spec->box.count != rank || (spec->strides.count > 0 && spec->strides.count != rank - 1)) {
        jb_error_set_at(
            error, arg->spec->place,
            "the tensor map '%s' has %zu dims, so it needs %zu in 'box' and %zu in 'strides'",
            arg->spec->name, rank, rank, rank - 1);
        return JB_HINT(error, "list the innermost dimension first; strides are in bytes, and may "
                              "be left out for packed rows");
    }
    jb_tensor_map *map = &arg->tensor_map;
    arg->over = of;
    map->rank = (int64_t)rank;
    return resolve_extents(in, spec->dims, "dims", map->dims) &&
           resolve_extents(in, spec->box, "box", map->box) &&
           resolve_extents(in, spec->strides, "strides", map->strides) &&
           resolve_swizzle(in, spec->swizzle, &map->swizzle_bytes);
}

static bool (*const resolvers[JB_ARG_KINDS])(const resolving *in, jb_work_arg *arg) = {
    [JB_ARG_VALUE] = resolve_value,
    [JB_ARG_BUFFER] = resolve_buffer,
    [JB_ARG_TENSOR_MAP] = resolve_tensor_map,
};

bool jb_work_resolve_args(jb_evaluator *evaluator, const jb_spec *spec, jb_inputs *inputs,
                          jb_work *work)
{
    resolving in = {evaluator, evaluator->environment.arena, spec, inputs, work};
    work->args.items = JB_NEW_ARRAY(in.arena, jb_work_arg, work->variant->args.count);
    JB_EACH (arg_spec, work->variant->args) {
        jb_work_arg *arg = &work->args.items[work->args.count++];
        *arg = (jb_work_arg){.spec = arg_spec, .layout = -1, .rtol = NAN, .atol = NAN};
        if (!resolvers[arg_spec->kind](&in, arg))
            return false;
    }
    return true;
}
