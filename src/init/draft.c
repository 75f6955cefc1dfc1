#include "init/draft.h"

#include <string.h>

const char *jb_draft_name(jb_draft *draft, const char *wanted)
{
    return jb_spec_name(draft->arena, &draft->names, wanted);
}

static bool uses_axis(const jb_declaration *kernel, const char *axis)
{
    JB_EACH (token, kernel->tokens)
        if (jb_token_among(*token, "threadIdx blockIdx") && jb_token_is(*token + 1, ".") &&
            jb_token_is(*token + 2, axis))
            return true;
    return false;
}

// A launcher does if a kernel that it names does.
bool jb_draft_uses_axis(const jb_draft *draft, const char *axis)
{
    if (!draft->kernel->is_launcher)
        return uses_axis(draft->kernel->declaration, axis);
    jb_kernel_outlines kernels = jb_kernels_list(draft->code);
    JB_EACH (kernel, kernels)
        if (jb_declaration_mentions(draft->kernel->declaration,
                                    kernel->declaration->head.name->symbol->name) &&
            uses_axis(kernel->declaration, axis))
            return true;
    return false;
}

void jb_draft_bind(jb_draft *draft, jb_tokens passed, const char *name)
{
    if (passed.count == 1 && jb_token_is_name(passed.items))
        JB_PUSH(draft->arena, draft->bindings, (jb_binding_of_name){passed.items, name});
}

const char *jb_without_hidden_scopes(jb_arena *arena, const char *demangled)
{
    static const char anonymous[] = "(anonymous namespace)::";
    jb_text plain = {.arena = arena};
    for (const char *at = demangled; *at;) {
        size_t length = jb_name_length(at);
        if (jb_string_starts(at, anonymous)) {
            at += strlen(anonymous);
        } else if (jb_string_starts(at, "_INTERNAL_") && jb_string_starts(at + length, "::")) {
            at += length + strlen("::");
        } else {
            jb_text_append(&plain, at, length ? length : 1);
            at += length ? length : 1;
        }
    }
    return jb_text_string(&plain);
}
