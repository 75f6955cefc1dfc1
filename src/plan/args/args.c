#include <math.h>

#include "plan/args/kinds.h"

static jb_arg_resolver *const resolvers[JB_ARG_KINDS] = {
    [JB_ARG_VALUE] = jb_resolve_value,           [JB_ARG_BUFFER] = jb_resolve_buffer,
    [JB_ARG_TENSOR_MAP] = jb_resolve_tensor_map, [JB_ARG_TEXTURE] = jb_resolve_texture,
    [JB_ARG_WORDS] = jb_resolve_words,
};

bool jb_work_resolve_args(jb_evaluator *evaluator, const jb_spec *spec, jb_inputs *inputs,
                          jb_work *work)
{
    jb_resolving in = {evaluator, evaluator->environment.arena, spec, inputs, work};
    work->args.items = JB_NEW_ARRAY(in.arena, jb_work_arg, work->variant->args.count);
    JB_EACH (arg_spec, work->variant->args) {
        jb_work_arg *arg = &work->args.items[work->args.count++];
        *arg = (jb_work_arg){.spec = arg_spec, .layout = -1, .rtol = NAN, .atol = NAN};
        if (!resolvers[arg_spec->kind](&in, arg))
            return false;
    }
    return true;
}
