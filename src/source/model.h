// The declarations in an expansion (see expansion.h), found by their brackets and keywords alone.
// All of it lives in one arena.
#pragma once

#include "base/hash.h"
#include "source/words.h"

typedef struct jb_declaration jb_declaration;

typedef struct jb_symbol {
    const char *name;
    unsigned traits;
    JB_LIST(jb_declaration *) declarations;
    JB_LIST(struct jb_line *) definitions; // as a macro
    bool is_sought_member;                 // by a trait, in a class
    bool is_base, is_namespace;
    bool is_asked_about; // by decltype or sizeof, as traits do with functions that have no body
    bool used, used_as_member, used_in_std, used_as_template; // by what stays
    const struct jb_token *parameter;                         // the latest that has this name
} jb_symbol;

typedef struct jb_token {
    const char *at;
    size_t length;     // 0 for the one that ends each list
    jb_symbol *symbol; // of a name or a number
    jb_declaration *owner;
    struct jb_token *before; // in its declaration's head
} jb_token;

// The items are followed by an empty token, and preceded by one.
typedef JB_LIST(jb_token) jb_tokens;
typedef JB_LIST(jb_token *) jb_token_list;

typedef enum jb_line_kind {
    JB_LINE_OTHER,
    JB_LINE_PLACE,
    JB_LINE_DEFINE,
    JB_LINE_UNDEFINE,
    JB_LINE_INCLUDE,
    JB_LINE_PRAGMA,
    JB_LINE_BOUND_PRAGMA, // belongs to the code that follows it
} jb_line_kind;

// A directive.
typedef struct jb_line {
    jb_line_kind kind;
    const char *start, *argument, *end;
    size_t next;      // the position of the token after it
    jb_symbol *macro; // that it defines or undefines
    jb_tokens body;   // of that macro
} jb_line;

typedef struct jb_code_scope {
    struct jb_code_scope *parent;
    const char *name;      // "a::b"; "" if it adds none
    jb_declaration *owner; // of a class's members
} jb_code_scope;

typedef enum jb_declaration_kind {
    JB_DECLARES_NOTHING, // what must always stay, such as a namespace's braces
    JB_DECLARES_FUNCTION,
    JB_DECLARES_VARIABLE,
    JB_DECLARES_TYPE,
    JB_DECLARES_ALIAS,
    JB_DECLARES_USING_NAMESPACE,
    JB_DECLARES_ASSERTION,
} jb_declaration_kind;

// What the tokens outside a declaration's brackets say of it.
typedef struct jb_head {
    jb_declaration_kind kind;
    unsigned traits;
    jb_token *first, *name;
    jb_token *parameters, *template_parameters; // their opening brackets
    jb_token *constexpr_word;
    jb_token *instance;   // `x` in `struct S {} x;`
    jb_symbol *qualifier; // `S` in `void S::f()`
    jb_token_list names;
    bool is_operator, is_destructor, is_friend, defaulted, assigned, initialises_members;
    bool specialises, instantiates, has_body;
} jb_head;

struct jb_declaration {
    jb_head head;
    jb_token_list tokens; // its own, without its members'
    jb_code_scope *scope;
    jb_declaration *parent; // the class that it is a member of
    JB_LIST(jb_declaration *) members;
    bool host;                  // it is a host function or variable
    const jb_token *needs_host; // the first thing in it that only the host has
    bool kept;
    bool hollow; // a host member that shapes its class, so that it stays without its body
};

enum { JB_DEEPEST_SCOPE = 256 };

typedef struct jb_code_base {
    jb_arena *arena;
    const char *text;
    jb_tokens tokens;
    JB_LIST(jb_line) lines;
    jb_map symbol_table;
    JB_LIST(jb_symbol *) symbols;
    JB_LIST(jb_declaration *) declarations;
    const jb_token *unbalanced; // where its brackets stop making sense
    const jb_token *too_deep;   // the brace past JB_DEEPEST_SCOPE, where reading stopped
    bool opens_std, has_generic_lambda;
} jb_code_base;

// tokens.c
jb_code_base *jb_code_base_of(jb_arena *arena, const char *text); // with no declarations yet
jb_symbol *jb_symbol_find(const jb_code_base *code, const char *at, size_t length); // or NULL
jb_tokens jb_tokens_read(jb_code_base *code, const char *at, const char *end);
jb_tokens jb_tokens_start(jb_code_base *code);
void jb_tokens_finish(jb_code_base *code, jb_tokens *tokens);
bool jb_token_is(const jb_token *token, const char *text);
bool jb_token_among(const jb_token *token, const char *words);
bool jb_token_is_name(const jb_token *token);
bool jb_token_follows_std(const jb_token *token);
unsigned jb_token_traits(const jb_token *token);
int jb_token_nesting(const jb_token *token);   // 1 for an opening bracket, -1 for a closing one
jb_token *jb_token_closing(jb_token *opening); // or the list's end
const char *jb_token_place(const jb_code_base *code, const jb_token *token); // "k.cu:3"
const char *jb_code_base_describe_depth(const jb_code_base *code);           // that is too deep
const char *jb_qualify(jb_arena *arena, const jb_code_scope *scope, const char *name);
bool jb_code_base_uses(const jb_code_base *code, const char *name);
bool jb_declaration_is_device(const jb_declaration *declaration);
bool jb_declaration_is_constructor(const jb_declaration *declaration);
bool jb_declaration_is_for_traits(const jb_declaration *function);
bool jb_declaration_is_in_std(const jb_declaration *declaration);

// head.c: `last` is the last token outside brackets.
jb_head jb_head_read(jb_arena *arena, jb_token *last, bool is_member);

// split.c: reads a text, which it borrows, and divides it into declarations.
jb_code_base *jb_code_base_read(jb_arena *arena, const char *text);
