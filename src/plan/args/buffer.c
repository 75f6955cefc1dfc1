// A buffer, with its contents and tolerances.
#include "base/file.h"
#include "plan/args/kinds.h"
#include "plan/cpp.h"
#include "plan/data.h"
#include "spec/number.h"

static bool evaluate_uses(const jb_resolving *in, const jb_contents *contents)
{
    if (!contents)
        return true;
    jb_value value;
    JB_EACH (slot, contents->uses)
        if (!jb_evaluate_slot(in->evaluator, *slot, contents->place, &value))
            return false;
    return true;
}

static bool resolve_contents(const jb_resolving *in, const jb_contents *contents, jb_work_arg *arg,
                             const jb_data_file **file)
{
    if (!contents)
        return true;
    const char *name = NULL;
    jb_error *error = in->evaluator->error;
    if (!evaluate_uses(in, contents) || !jb_evaluate_text(in->evaluator, contents->file, &name))
        return false;
    if (!name || !arg->type.name)
        return true;
    if (!jb_inputs_data(in->inputs, jb_path_join(in->arena, in->spec->folder, name),
                        contents->file->place, file, error) ||
        !jb_data_file_fit(in->inputs, file, arg->type, &arg->count, contents->file->place, error))
        return false;
    for (size_t i = 0; (*file)->npy && i < (*file)->npy->fields.count; i++)
        jb_layout_ask(in->arena, &in->work->request, arg->type.name,
                      (*file)->npy->fields.items[i].path);
    return true;
}

bool jb_resolve_buffer(const jb_resolving *in, jb_work_arg *arg)
{
    jb_evaluator *evaluator = in->evaluator;
    const jb_arg *spec = arg->spec;
    const char *outliers = NULL;
    arg->count = -1;
    if (!jb_resolve_type(in, arg) ||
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
           evaluate_uses(in, spec->valid);
}
