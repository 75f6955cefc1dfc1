// C++'s tokens and keywords.
#pragma once

#include "base/text.h"

// What a keyword means.
enum {
    JB_WORD_DEVICE = 1 << 0, // any qualifier that puts a declaration on the GPU
    JB_WORD_KERNEL = 1 << 1,
    JB_WORD_CONST = 1 << 2,
    JB_WORD_CONSTEXPR = 1 << 3,
    JB_WORD_STATIC = 1 << 4,
    JB_WORD_CLASS = 1 << 5,
    JB_WORD_ENUM = 1 << 6,
    JB_WORD_ALIAS = 1 << 7,
    JB_WORD_NAMESPACE = 1 << 8,
    JB_WORD_EXTERN = 1 << 9,
    JB_WORD_ASSERTION = 1 << 10,
    JB_WORD_VIRTUAL = 1 << 11,
    JB_WORD_OF_DECLARATION = (1 << 12) - 1,

    JB_WORD_KEYWORD = 1 << 12,
    JB_WORD_TYPE = 1 << 13,
    JB_WORD_ATTRIBUTE = 1 << 14, // the parentheses after it are no parameter list
};

typedef struct jb_keywords {
    unsigned traits;
    const char *words;
} jb_keywords;

extern const jb_keywords jb_all_keywords[]; // ends with no words

bool jb_word_is_keyword(const char *word);

// Whether one of `words`, which spaces separate, is the `length` bytes at `at`.
bool jb_words_have(const char *words, const char *at, size_t length);

// `patterns` are the shell's, with spaces between them.
bool jb_patterns_match(const char *patterns, const char *name);

// Of the token or comment at `at`. '>' always stands alone, since ">>" may close two lists.
size_t jb_token_length(const char *at);

// And comments.
const char *jb_skip_space(const char *at, const char *end);

// Directives that keep CUDA's qualifiers, which are macros, from being expanded.
void jb_qualifiers_keep(jb_text *text);
