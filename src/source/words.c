#include "source/words.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/code.h"

const jb_keywords jb_all_keywords[] = {
    {JB_WORD_DEVICE | JB_WORD_KERNEL, "__global__"},
    {JB_WORD_DEVICE, "__device__ __constant__ __shared__ __managed__"},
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
     "sizeof alignof asm __asm__"},
    {0, "template operator friend inline volatile mutable final override public private protected "
        "thread_local constinit try __host__ __forceinline__ __noinline__ __inline__ __restrict__ "
        "__restrict __grid_constant__ __extension__"},
    {0, NULL},
};

bool jb_word_is_keyword(const char *word)
{
    for (const jb_keywords *each = jb_all_keywords; each->words; each++)
        if (jb_words_have(each->words, word, strlen(word)))
            return true;
    return false;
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

bool jb_patterns_match(const char *patterns, const char *name)
{
    char pattern[64];
    while (*patterns) {
        size_t length = strcspn(patterns, " ");
        if (length < sizeof pattern && (*patterns == *name || strchr("*[", *patterns))) {
            memcpy(pattern, patterns, length);
            pattern[length] = 0;
            if (fnmatch(pattern, name, 0) == 0)
                return true;
        }
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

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

size_t jb_token_length(const char *at)
{
    size_t length = (size_t)(jb_code_skip_opaque(at) - at);
    if (length > 0)
        return length;
    return jb_is_name_start(*at) ? jb_name_length(at) : punctuation_length(at);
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

void jb_qualifiers_keep(jb_text *text)
{
    static const char names[] =
        "__global__ __device__ __host__ __constant__ __shared__ __managed__ __forceinline__ "
        "__noinline__ __grid_constant__ __align__ __launch_bounds__ __cluster_dims__ __maxnreg__ "
        "__block_size__";
    size_t length;
    for (const char *at = names; (at = jb_code_next_name(at, &length)); at += length) {
        const char *name = jb_string_slice(text->arena, at, length);
        jb_text_printf(text, "#ifdef %s\n#undef %s\n#define %s %s\n#endif\n", name, name, name,
                       name);
    }
}
