#include <ctype.h>
#include <string.h>

#include "base/code.h"
#include "source/model.h"

static const struct {
    unsigned traits;
    const char *words;
} keywords[] = {
    {JB_WORD_DEVICE | JB_WORD_KERNEL, "__global__"},
    {JB_WORD_DEVICE, "__device__ __constant__ __shared__ __managed__ _CCCL_DEVICE "
                     "_CCCL_HOST_DEVICE _CCCL_API _LIBCUDACXX_HIDE_FROM_ABI"},
    {JB_WORD_CONST, "const"},
    {JB_WORD_CONSTEXPR, "constexpr consteval"},
    {JB_WORD_STATIC, "static"},
    {JB_WORD_CLASS, "struct class union"},
    {JB_WORD_ENUM, "enum"},
    {JB_WORD_ALIAS, "typedef using concept"},
    {JB_WORD_NAMESPACE, "namespace"},
    {JB_WORD_EXTERN, "extern"},
    {JB_WORD_ASSERTION, "static_assert _Static_assert"},
    {JB_WORD_VIRTUAL, "virtual"},
    {JB_WORD_TYPE, "void bool char short int long float double signed unsigned auto typename"},
    {JB_WORD_ATTRIBUTE,
     "__attribute__ __attribute __declspec alignas __align__ __launch_bounds__ __cluster_dims__ "
     "__maxnreg__ __block_size__ decltype typeof __typeof__ noexcept throw requires explicit "
     "sizeof alignof asm __asm__ _Pragma"},
    {0, "template operator friend inline volatile mutable final override public private protected "
        "thread_local constinit try __host__ __forceinline__ __noinline__ __inline__ __restrict__ "
        "__restrict __grid_constant__"},
};

jb_symbol *jb_symbol_find(const jb_code_base *code, const char *at, size_t length)
{
    return jb_map_get(&code->symbol_table, jb_hash_of(at, length));
}

jb_symbol *jb_symbol_intern(jb_code_base *code, const char *at, size_t length)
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

void jb_symbols_add_keywords(jb_code_base *code)
{
    size_t length;
    for (size_t i = 0; i < JB_COUNT(keywords); i++)
        for (const char *at = keywords[i].words; (at = jb_code_next_name(at, &length));
             at += length)
            jb_symbol_intern(code, at, length)->traits = keywords[i].traits | JB_WORD_KEYWORD;
}

const char *jb_skip_space(const char *at, const char *end)
{
    while (at < end) {
        if (isspace((unsigned char)*at) || (at[0] == '\\' && at[1] == '\n'))
            at++;
        else if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            at = jb_code_skip_opaque(at);
        else
            break;
    }
    return at;
}

// '>' always stands alone, since ">>" may close two lists of template arguments.
static size_t punctuation_length(const char *at)
{
    static const char pairs[] = "::->##<<<===!=&&||";
    if (jb_string_starts(at, "<<<") || jb_string_starts(at, "..."))
        return 3;
    for (const char *pair = pairs; *pair; pair += 2)
        if (at[0] == pair[0] && at[1] == pair[1])
            return 2;
    return 1;
}

jb_token jb_token_read(jb_code_base *code, const char *at)
{
    size_t length = (size_t)(jb_code_skip_opaque(at) - at);
    bool is_word = length ? isdigit((unsigned char)*at) : jb_is_name_start(*at);
    length = length ? length : is_word ? jb_name_length(at) : punctuation_length(at);
    return (jb_token){at, length, is_word ? jb_symbol_intern(code, at, length) : NULL};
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
    for (; (at = jb_skip_space(at, end)) < end; at += JB_LAST(tokens)->length)
        JB_PUSH(code->arena, tokens, jb_token_read(code, at));
    jb_tokens_finish(code, &tokens);
    return tokens;
}

bool jb_token_is(const jb_token *token, const char *text)
{
    return token && *token->at == *text && token->length == strlen(text) &&
           memcmp(token->at, text, token->length) == 0;
}

bool jb_words_have(const char *words, const char *at, size_t length)
{
    while (*words) {
        size_t word = strcspn(words, " ");
        if (word == length && memcmp(words, at, length) == 0)
            return true;
        words += word + (words[word] == ' ');
    }
    return false;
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

bool jb_token_is_macro(const jb_token *token)
{
    return jb_token_is_name(token) && token->symbol->definitions.count > 0;
}

unsigned jb_token_traits(const jb_token *token)
{
    return token && token->symbol ? token->symbol->traits : 0;
}

int jb_token_nesting(const jb_token *token)
{
    char c = *token->at;
    return token->length != 1
               ? 0
               : (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

jb_token *jb_token_closing(jb_token *opening)
{
    jb_token *token = opening;
    for (int depth = 0; token->length && (depth += jb_token_nesting(token)) > 0;)
        token++;
    return token;
}

int jb_token_line(const jb_unit_file *file, const jb_token *token)
{
    int line = 1;
    for (const char *at = file->text; *at && at != token->at; at++)
        line += *at == '\n';
    return line;
}
