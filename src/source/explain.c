// Turns the compiler's complaints about what preparation left out into reasons.
#include <string.h>

#include "source/steps.h"

static const char *explain_name(const jb_code_base *code, const jb_symbol *symbol)
{
    const jb_declaration *gone = NULL;
    JB_EACH (each, symbol->declarations) {
        if ((*each)->kept)
            return NULL;
        if (!gone && ((*each)->host || (*each)->needs_host))
            gone = *each;
    }
    if (!gone)
        return NULL;
    const jb_token *need = gone->needs_host;
    const char *why = "it is neither const nor __device__";
    if (!gone->host)
        why = jb_string_printf(code->arena, "it uses %s%.*s, which only the host has",
                               jb_token_follows_std(need) ? "std::" : "", (int)need->length,
                               need->at);
    else if (gone->head.kind == JB_DECLARES_FUNCTION)
        why = "it has no __device__ or __global__";
    return jb_string_printf(code->arena, "'%s' (%s) was left out as host code: %s", symbol->name,
                            jb_token_place(code, gone->tokens.items[0]), why);
}

// The compiler puts the names that it complains of in quotes, and so does the advice on kernels.
static const char *explain_names(const jb_code_base *code, const char *message)
{
    for (const char *at = message; *at && *at != '\n'; at++) {
        size_t length = *at == '"' || *at == '\'' ? jb_name_length(at + 1) : 0;
        const jb_symbol *symbol = length ? jb_symbol_find(code, at + 1, length) : NULL;
        const char *reason = symbol ? explain_name(code, symbol) : NULL;
        if (reason)
            return reason;
    }
    return NULL;
}

static const char *explain_sign(const char *message)
{
    static const struct {
        const char *sign, *reason;
    } signs[] = {
        {"namespace \"std\" has no member", "NVRTC has no standard library, and this part of it "
                                            "has no stand-in"},
        {"not allowed in JIT mode", "NVRTC takes no host code, and this could not be left out"},
        {"cannot be specialized in the current", "the stand-ins for std cannot be specialised"},
        {"cannot open source file", "NVRTC searches only the source's folder, 'include' and the "
                                    "toolkit"},
        {"\"thrust\"", "NVRTC cannot take most of Thrust"},
        {"thrust::", "NVRTC cannot take most of Thrust"},
    };
    for (size_t i = 0; i < JB_COUNT(signs); i++)
        if (strstr(message, signs[i].sign))
            return signs[i].reason;
    return NULL;
}

// Only a kernel that has gone missing is put down to this: other errors speak for themselves.
static const char *explain_brackets(const jb_code_base *code, const char *message)
{
    if (!code->unbalanced || !strstr(message, "names no single kernel"))
        return NULL;
    return jb_string_printf(
        code->arena,
        "the brackets from %s on do not match, so host code could not be told from device code",
        jb_token_place(code, code->unbalanced));
}

const char *jb_prepare_explain(const jb_device_code *prepared, const char *message)
{
    const jb_code_base *code = prepared->code;
    if (!code)
        return explain_sign(message);
    const char *reason = explain_names(code, message);
    reason = reason ? reason : explain_sign(message);
    return reason ? reason : explain_brackets(code, message);
}
