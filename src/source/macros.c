#include "source/model.h"

// A body that ends in a semicolon, a function's body, or another macro that does.
static bool is_complete(jb_tokens body)
{
    const jb_token *last = body.items + body.count - 1;
    if (body.count == 0 || jb_token_is(body.items, "{") || jb_token_is(body.items, "="))
        return false;
    if (jb_token_among(last, "; }"))
        return true;
    for (int depth = 0; last >= body.items && (jb_token_is(last, ")") || depth < 0); last--)
        depth += jb_token_nesting(last);
    return last >= body.items && jb_token_traits(last) & JB_WORD_COMPLETE;
}

// Only what stands outside brackets says what a macro declares, but a kernel may be an argument.
static unsigned traits_of(const jb_line *definition)
{
    unsigned traits = (definition->called ? JB_WORD_CALLED : 0) |
                      (is_complete(definition->tokens) ? JB_WORD_COMPLETE : 0);
    int depth = 0, angles = 0;
    JB_EACH (token, definition->tokens) {
        depth += jb_token_nesting(token);
        if (jb_token_is(token, "<") && (angles > 0 || jb_token_is(token - 1, "template")))
            angles++;
        angles -= angles > 0 && jb_token_is(token, ">");
        traits |= jb_token_traits(token) &
                  (depth <= 0 && angles == 0 ? JB_WORD_INHERITED : JB_WORD_KERNEL);
    }
    return traits & JB_WORD_KERNEL ? traits | JB_WORD_DEVICE : traits;
}

static int braces_of(const jb_line *definition)
{
    enum { MOST = 64 }; // against macros that name each other
    int braces = 0;
    JB_EACH (token, definition->tokens) {
        braces += jb_token_is(token, "{") - jb_token_is(token, "}") +
                  (token->symbol ? token->symbol->braces : 0);
        braces = braces > MOST ? MOST : braces < -MOST ? -MOST : braces;
    }
    return braces;
}

void jb_macros_learn(jb_code_base *code)
{
    enum { DEEPEST_NESTING = 32 };
    bool changed = true;
    for (int round = 0; changed && round < DEEPEST_NESTING; round++) {
        changed = false;
        JB_EACH (each, code->symbols) {
            jb_symbol *macro = *each;
            unsigned traits = macro->traits;
            int braces = 0;
            JB_EACH (definition, macro->definitions) {
                traits |= traits & JB_WORD_KEYWORD ? 0 : traits_of(*definition);
                braces = braces ? braces : braces_of(*definition);
            }
            changed |= traits != macro->traits || braces != macro->braces;
            macro->traits = traits;
            macro->braces = braces;
        }
    }
}
