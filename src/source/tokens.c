#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/code.h"
#include "source/model.h"

jb_symbol *jb_symbol_find(const jb_code_base *code, const char *at, size_t length)
{
    return jb_map_get(&code->symbol_table, jb_hash_of(at, length));
}

static jb_symbol *intern(jb_code_base *code, const char *at, size_t length)
{
    jb_symbol *symbol = jb_symbol_find(code, at, length);
    if (symbol)
        return symbol;
    symbol = JB_NEW(code->arena, jb_symbol);
    symbol->name = jb_string_slice(code->arena, at, length);
    jb_map_put(code->arena, &code->symbol_table, jb_hash_of(at, length), symbol);
    JB_PUSH(code->arena, code->symbols, symbol);
    return symbol;
}

static void add_tokens(jb_code_base *code, jb_tokens *tokens, const char *at, const char *end)
{
    for (size_t length; (at = jb_skip_space(at, end)) < end; at += length) {
        length = jb_token_length(at);
        bool is_word = isdigit((unsigned char)*at) || jb_name_length(at) == length;
        JB_PUSH(code->arena, *tokens,
                (jb_token){at, length, is_word ? intern(code, at, length) : NULL});
    }
}

jb_tokens jb_tokens_start(jb_code_base *code)
{
    jb_tokens tokens = {0};
    JB_PUSH(code->arena, tokens, (jb_token){.at = ""});
    return tokens;
}

void jb_tokens_finish(jb_code_base *code, jb_tokens *tokens)
{
    JB_PUSH(code->arena, *tokens, (jb_token){.at = ""});
    *tokens = (jb_tokens){tokens->items + 1, tokens->count - 2, 0};
}

jb_tokens jb_tokens_read(jb_code_base *code, const char *at, const char *end)
{
    jb_tokens tokens = jb_tokens_start(code);
    add_tokens(code, &tokens, at, end);
    jb_tokens_finish(code, &tokens);
    return tokens;
}

static jb_line_kind kind_of(const jb_directive *directive)
{
    static const char bound[] =
        "unroll nounroll omp acc ivdep simd nv_exec_check_disable hd_warning_disable";
    const char *word = directive->argument;
    if (jb_directive_is(directive, "line"))
        return JB_LINE_PLACE;
    if (jb_directive_is(directive, "define") && jb_is_name_start(*word))
        return JB_LINE_DEFINE;
    if (jb_directive_is(directive, "undef") && jb_is_name_start(*word))
        return JB_LINE_UNDEFINE;
    if (jb_string_starts(directive->name, "include"))
        return JB_LINE_INCLUDE;
    if (!jb_directive_is(directive, "pragma"))
        return JB_LINE_OTHER;
    bool binds = jb_words_have(bound, word, jb_name_length(word)) ||
                 jb_string_starts(word, "clang loop") || jb_string_starts(word, "GCC unroll") ||
                 jb_string_starts(word, "GCC ivdep");
    return binds ? JB_LINE_BOUND_PRAGMA : JB_LINE_PRAGMA;
}

static void add_line(jb_code_base *code, const jb_directive *directive)
{
    jb_line line = {kind_of(directive), directive->start, directive->argument, directive->end,
                    code->tokens.count - 1};
    size_t length = jb_name_length(line.argument);
    if (line.kind == JB_LINE_DEFINE || line.kind == JB_LINE_UNDEFINE)
        line.macro = intern(code, line.argument, length);
    if (line.kind == JB_LINE_DEFINE)
        line.body = jb_tokens_read(code, line.argument + length, line.end);
    JB_PUSH(code->arena, code->lines, line);
}

jb_code_base *jb_code_base_of(jb_arena *arena, const char *text)
{
    jb_code_base *code = JB_NEW(arena, jb_code_base);
    *code = (jb_code_base){arena, text};
    size_t length;
    for (const jb_keywords *each = jb_all_keywords; each->words; each++)
        for (const char *at = each->words; (at = jb_code_next_name(at, &length)); at += length)
            intern(code, at, length)->traits = each->traits | JB_WORD_KEYWORD;
    code->tokens = jb_tokens_start(code);
    for (jb_directive directive; jb_code_next_directive(text, &directive); text = directive.end) {
        add_tokens(code, &code->tokens, text, directive.start);
        add_line(code, &directive);
    }
    add_tokens(code, &code->tokens, text, text + strlen(text));
    jb_tokens_finish(code, &code->tokens);
    JB_EACH (line, code->lines)
        if (line->kind == JB_LINE_DEFINE)
            JB_PUSH(arena, line->macro->definitions, line);
    return code;
}

bool jb_token_is(const jb_token *token, const char *text)
{
    return token && *token->at == *text && token->length == strlen(text) &&
           memcmp(token->at, text, token->length) == 0;
}

bool jb_token_among(const jb_token *token, const char *words)
{
    return token && jb_words_have(words, token->at, token->length);
}

bool jb_token_is_name(const jb_token *token)
{
    return token && token->symbol && jb_is_name_start(*token->at) &&
           !(token->symbol->traits & JB_WORD_KEYWORD);
}

unsigned jb_token_traits(const jb_token *token)
{
    return token && token->symbol ? token->symbol->traits : 0;
}

int jb_token_nesting(const jb_token *token)
{
    char c = *token->at;
    if (token->length != 1)
        return 0;
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

jb_token *jb_token_closing(jb_token *opening)
{
    jb_token *token = opening;
    for (int depth = 0; token->length && (depth += jb_token_nesting(token)) > 0;)
        token++;
    return token;
}

const char *jb_token_place(const jb_code_base *code, const jb_token *token)
{
    const jb_line *mark = NULL;
    JB_EACH (line, code->lines)
        if (line->kind == JB_LINE_PLACE && line->end < token->at)
            mark = line;
    if (!mark)
        return "the source";
    char *path;
    long number = (strtol(mark->argument, &path, 10) & 0x3fffffff) - 1;
    for (const char *at = mark->end; at < token->at; at++)
        number += *at == '\n';
    int length = (int)(mark->end - path) - (int)strlen(" \"\"");
    return jb_string_printf(code->arena, "%.*s:%ld", length > 0 ? length : 0,
                            length > 0 ? path + 2 : "", number);
}

const char *jb_code_base_describe_depth(const jb_code_base *code)
{
    return jb_string_printf(
        code->arena,
        "%s: error: namespaces and classes are nested more than %d deep, which is jitbench's limit",
        jb_token_place(code, code->too_deep), JB_DEEPEST_SCOPE);
}

bool jb_code_base_uses(const jb_code_base *code, const char *name)
{
    const jb_symbol *symbol = jb_symbol_find(code, name, strlen(name));
    return symbol && symbol->used;
}

bool jb_declaration_is_device(const jb_declaration *declaration)
{
    return declaration->head.traits & JB_WORD_DEVICE;
}

bool jb_declaration_is_constructor(const jb_declaration *declaration)
{
    const jb_token *name = declaration->head.name,
                   *owner = declaration->parent ? declaration->parent->head.name : NULL;
    return name && owner && name->symbol == owner->symbol && !declaration->head.is_destructor;
}

bool jb_token_follows_std(const jb_token *token)
{
    return jb_token_is(token - 1, "::") && jb_token_is(token - 2, "std") &&
           !(jb_token_is(token - 3, "::") && jb_token_is(token - 4, "cuda"));
}

bool jb_declaration_is_in_std(const jb_declaration *declaration)
{
    const jb_token *name = declaration->head.name;
    return name &&
           (jb_token_follows_std(name) || (jb_string_equal(declaration->scope->name, "std") &&
                                           !*declaration->scope->parent->name));
}

bool jb_declaration_is_for_traits(const jb_declaration *function)
{
    const jb_symbol *name = function->head.name ? function->head.name->symbol : NULL;
    return name && name->is_asked_about && !function->head.has_body && !function->head.qualifier;
}

const char *jb_qualify(jb_arena *arena, const jb_code_scope *scope, const char *name)
{
    for (; scope; scope = scope->parent)
        name = *scope->name ? jb_string_printf(arena, "%s::%s", scope->name, name) : name;
    return name;
}
