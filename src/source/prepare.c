#include "source/prepare.h"

#include "source/standard.h"
#include "source/steps.h"

jb_device_code jb_prepare(jb_arena *arena, const jb_prepare_input *input)
{
    jb_code_base *code = jb_code_base_read(arena, input->text);
    jb_device_code prepared = {.text = input->text, .libraries = "", .prelude = "", .code = code};
    if (code->too_deep) {
        prepared.refusal = jb_code_base_describe_depth(code);
        return prepared;
    }
    jb_code_base_find_host(code, input);
    jb_code_base_select(code, input);
    if (!input->as_written)
        jb_code_base_emit(code, input, &prepared);
    prepared.libraries =
        jb_string_printf(arena, "%s%s", prepared.libraries, jb_standard_includes(code));
    prepared.prelude = jb_standard_prelude(code, input->nvrtc_integers);
    if (jb_code_base_uses(code, "__int128") || jb_code_base_uses(code, "__int128_t") ||
        jb_code_base_uses(code, "__uint128_t"))
        JB_PUSH(arena, prepared.options, "-device-int128");
    if (code->has_generic_lambda)
        JB_PUSH(arena, prepared.options, JB_DEFAULT_DEVICE);
    return prepared;
}
