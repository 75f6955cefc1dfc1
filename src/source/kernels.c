#include "source/kernels.h"

jb_stretches jb_list_split(jb_arena *arena, jb_token *opening)
{
    jb_stretches parts = {0};
    jb_token *start = opening + 1, *token = start;
    bool is_angled = jb_token_is(opening, "<");
    for (int brackets = 0, angles = 0; token->length; token++) {
        brackets += jb_token_nesting(token);
        if (brackets == 0)
            angles += (jb_token_is(token, "<") && token[-1].symbol) - jb_token_is(token, ">");
        if (brackets < 0 || (is_angled && angles < 0) || jb_token_is(token, ";"))
            break;
        if (brackets == 0 && angles <= 0 && jb_token_is(token, ",")) {
            JB_PUSH(arena, parts, (jb_tokens){start, (size_t)(token - start), 0});
            start = token + 1;
        }
    }
    if (token > start && !(!is_angled && token == opening + 2 && jb_token_is(start, "void")))
        JB_PUSH(arena, parts, (jb_tokens){start, (size_t)(token - start), 0});
    return parts;
}

const char *jb_tokens_text(jb_arena *arena, jb_tokens tokens)
{
    jb_text text = {.arena = arena};
    JB_EACH (token, tokens) {
        bool spaced = jb_token_is(token - 1, ",") || jb_token_is(token, "=") ||
                      jb_token_is(token - 1, "=") ||
                      ((token[-1].symbol || jb_token_is(token - 1, ">")) &&
                       (token->symbol || jb_token_among(token, "* &")));
        jb_text_printf(&text, "%s%.*s", spaced && text.length ? " " : "", (int)token->length,
                       token->at);
    }
    return jb_string_printable(arena, jb_text_string(&text));
}

const char *jb_qualify(jb_arena *arena, const jb_code_scope *scope, const char *name)
{
    for (; scope; scope = scope->parent)
        name = *scope->name ? jb_string_printf(arena, "%s::%s", scope->name, name) : name;
    return name;
}

bool jb_declaration_mentions(const jb_declaration *declaration, const char *words)
{
    JB_EACH (token, declaration->tokens)
        if (jb_token_among(*token, words))
            return true;
    return false;
}

static const char *name_kernel(jb_arena *arena, const jb_declaration *kernel)
{
    const jb_token *name = kernel->head.name, *first = name;
    while (jb_token_is(first - 1, "::") && jb_token_is_name(first - 2))
        first -= 2;
    return jb_qualify(
        arena, kernel->scope,
        jb_tokens_text(arena, (jb_tokens){(jb_token *)first, (size_t)(name - first) + 1, 0}));
}

jb_kernel_outlines jb_kernels_list(const jb_code_base *code)
{
    jb_kernel_outlines kernels = {0};
    JB_EACH (each, code->declarations) {
        const jb_head *head = &(*each)->head;
        if (!(head->traits & JB_WORD_KERNEL) || head->kind != JB_DECLARES_FUNCTION ||
            !head->has_body || !head->parameters || !jb_token_is_name(head->name) ||
            head->specialises)
            continue;
        jb_kernel_outline kernel = {name_kernel(code->arena, *each), *each,
                                    .parameters = jb_list_split(code->arena, head->parameters)};
        if (head->template_parameters)
            kernel.template_parameters = jb_list_split(code->arena, head->template_parameters);
        JB_PUSH(code->arena, kernels, kernel);
    }
    return kernels;
}
