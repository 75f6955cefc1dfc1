#include "source/model.h"

enum { UNKNOWN = -1 };

static int is_defined(const jb_token *name)
{
    return jb_token_among(name, "__cplusplus __CUDACC__") ? 1
           : jb_token_among(name, "_WIN32 _WIN64 _MSC_VER __APPLE__ __MINGW32__ __HIPCC__ "
                                  "__HIP_PLATFORM_AMD__ __INTELLISENSE__")
               ? 0
               : UNKNOWN;
}

static int negate(int value)
{
    return value == UNKNOWN ? UNKNOWN : !value;
}

// Sets *at to NULL at anything but `!`, `defined`, a name or a number.
static int read_operand(const jb_token **at)
{
    const jb_token *token = *at;
    bool negated = jb_token_is(token, "!");
    token += negated;
    bool tested = jb_token_is(token, "defined");
    token += tested;
    bool enclosed = tested && jb_token_is(token, "(");
    token += enclosed;
    *at = token->symbol && (!enclosed || jb_token_is(token + 1, ")")) ? token + 1 + enclosed : NULL;
    int value = jb_token_is(token, "0") ? 0 : jb_token_is(token, "1") ? 1 : is_defined(token);
    return negated ? negate(value) : value;
}

static int evaluate(const jb_token *at)
{
    int any = 0, all = 1;
    for (;; at++) {
        int value = read_operand(&at);
        if (!at || (at->length && !jb_token_among(at, "&& ||")))
            return UNKNOWN;
        all = all == 0 || value == 1 ? all : value;
        if (jb_token_is(at, "&&"))
            continue;
        any = any == 1 || all == 0 ? any : all;
        all = 1;
        if (!at->length)
            return any;
    }
}

int jb_condition_evaluate(const char *directive, jb_tokens tokens)
{
    return jb_string_equal(directive, "else")    ? 1
           : jb_string_ends(directive, "ifdef")  ? is_defined(tokens.items)
           : jb_string_ends(directive, "ifndef") ? negate(is_defined(tokens.items))
                                                 : evaluate(tokens.items);
}
