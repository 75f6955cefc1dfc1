// What preparation knows of a source and its headers. Macros are never expanded, and every branch
// of an #if that may be taken is read, so one answer holds for any values of the defines.
// All of it lives in one arena.
#pragma once

#include "base/hash.h"
#include "base/text.h"
#include "source/prepare.h"

// What a keyword means. A macro inherits these from its bodies.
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
    JB_WORD_INHERITED = (1 << 12) - 1,

    JB_WORD_KEYWORD = 1 << 12,
    JB_WORD_TYPE = 1 << 13,
    JB_WORD_ATTRIBUTE = 1 << 14, // the parentheses after it are no parameter list
    JB_WORD_COMPLETE = 1 << 15,  // a macro that gives whole declarations
    JB_WORD_CALLED = 1 << 16,    // a macro with parameters
};

// Where a name is used. That decides what a macro's body is.
enum {
    JB_USED_AT_TOP = 1 << 0, // as whole declarations in a namespace
    JB_USED_IN_CLASS = 1 << 1,
    JB_USED_IN_CODE = 1 << 2,
};

typedef struct jb_symbol jb_symbol;
typedef struct jb_declaration jb_declaration;
typedef struct jb_unit_file jb_unit_file;

typedef struct jb_token {
    const char *at;
    size_t length;             // 0 for the one that ends each list
    jb_symbol *symbol;         // of a name or a number
    struct jb_line *directive; // the whole line, if this is its '#'
    jb_declaration *owner;
    struct jb_token *before; // in its declaration's head
    int conditions;          // the #ifs around it that may go either way
} jb_token;

// The items are followed by an empty token, and preceded by one.
typedef JB_LIST(jb_token) jb_tokens;
typedef JB_LIST(jb_token *) jb_token_list;

typedef enum jb_line_kind {
    JB_LINE_OTHER,
    JB_LINE_IF,
    JB_LINE_ELSE,
    JB_LINE_ENDIF,
    JB_LINE_DEFINE,
    JB_LINE_UNDEFINE,
    JB_LINE_INCLUDE,
    JB_LINE_PRAGMA, // one that binds to a statement
} jb_line_kind;

typedef enum jb_header_kind {
    JB_HEADER_AS_IS,   // NVRTC takes it, or must report it
    JB_HEADER_READ,    // it is prepared too
    JB_HEADER_HOST,    // it is left out
    JB_HEADER_MISSING, // likewise, with a note
    JB_HEADER_CUB,     // it gives way to the parts of CUB that device code names
    JB_HEADER_THRUST,  // it stays if device code names Thrust
} jb_header_kind;

typedef struct jb_line {
    jb_line_kind kind;
    const char *name;   // "ifdef"; of a #define, the macro's
    jb_tokens tokens;   // after the directive's name; of a #define, its body
    jb_strings formals; // a macro's parameters
    bool called;        // it has a list of them
    bool dissected;     // its body has been split into declarations
    const char *header; // as written
    jb_header_kind header_kind;
    jb_unit_file *file;
} jb_line;

struct jb_symbol {
    const char *name;
    unsigned traits;
    int braces; // that a macro leaves open, or closes if negative
    JB_LIST(jb_line *) definitions;
    JB_LIST(jb_declaration *) declarations;
    bool always_defined; // by a #define outside every #if
    bool is_base, is_namespace;
    bool is_asked_about; // by decltype or sizeof, as traits do with functions that have no body
    bool invoked, given_qualifier; // a macro, where a declaration starts
    unsigned uses;                 // JB_USED_*, by what stays
    const jb_token *parameter;     // the latest that has this name
    bool used_in_std, used_as_template;
};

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
    JB_DECLARES_BY_MACRO,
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
    jb_unit_file *file;
    bool in_macro, names_unknown;
    bool host;                  // it is a host function or variable
    const jb_token *needs_host; // the first thing in it that only the host has
    bool kept;
    bool hollow; // a host member that shapes its class, so that it stays without its body
};

struct jb_unit_file {
    const char *path, *folder, *text;
    jb_tokens tokens;
    bool of_toolkit, is_split, is_used;
    const jb_token *unbalanced; // where its brackets stop making sense
};

typedef struct jb_code_base {
    jb_arena *arena;
    const jb_prepare_input *input;
    jb_map symbol_table, file_table;
    JB_LIST(jb_symbol *) symbols;
    JB_LIST(jb_unit_file *) files; // the source first
    JB_LIST(jb_unit_file *) first_files;
    JB_LIST(jb_declaration *) declarations;
    jb_header_texts aliases;    // headers that are named by a macro or a flag
    JB_LIST(jb_line *) leading; // includes of the toolkit that nothing above them affects
    bool libraries_configured;  // a macro that the toolkit's headers test has been set
    bool includes_unknown;      // a header could not be followed
    bool lacks_libraries;       // a header that is not a standard one was left out
    bool includes_float_h, opens_std, pastes, has_generic_lambda;
} jb_code_base;

// tokens.c
void jb_symbols_add_keywords(jb_code_base *code);
jb_symbol *jb_symbol_intern(jb_code_base *code, const char *at, size_t length);
jb_symbol *jb_symbol_find(const jb_code_base *code, const char *at, size_t length); // or NULL
const char *jb_skip_space(const char *at, const char *end);                         // and comments
jb_token jb_token_read(jb_code_base *code, const char *at);
jb_tokens jb_tokens_read(jb_code_base *code, const char *at, const char *end);
jb_tokens jb_tokens_start(jb_code_base *code);
void jb_tokens_finish(jb_code_base *code, jb_tokens *tokens);
bool jb_token_is(const jb_token *token, const char *text);
bool jb_token_among(const jb_token *token, const char *words);
bool jb_token_is_name(const jb_token *token);
bool jb_token_is_macro(const jb_token *token);
unsigned jb_token_traits(const jb_token *token);
int jb_token_nesting(const jb_token *token);   // 1 for an opening bracket, -1 for a closing one
jb_token *jb_token_closing(jb_token *opening); // or the list's end
int jb_token_line(const jb_unit_file *file, const jb_token *token);

// Whether one of `words`, which spaces separate, is the `length` bytes at `at`.
bool jb_words_have(const char *words, const char *at, size_t length);

// files.c: reads the source and all that it includes.
void jb_code_base_load(jb_code_base *code);

// conditions.c: 1 or 0 for an #if that goes one way for every CUDA compiler here, else -1.
int jb_condition_evaluate(const char *directive, jb_tokens tokens);

// macros.c: gives each macro the traits of its bodies.
void jb_macros_learn(jb_code_base *code);

// head.c: `last` is the last token outside brackets.
jb_head jb_head_read(jb_arena *arena, jb_token *last, bool is_member);

// split.c: divides every file into declarations.
void jb_code_base_split(jb_code_base *code);

// host.c: finds what only the host can have.
void jb_code_base_find_host(jb_code_base *code);
bool jb_declaration_is_device(const jb_declaration *declaration);
bool jb_declaration_is_constructor(const jb_declaration *declaration);
bool jb_declaration_is_for_traits(const jb_declaration *function);
bool jb_declaration_is_in_std(const jb_declaration *declaration);
bool jb_token_follows_std(const jb_token *token);

// select.c: decides what stays.
void jb_code_base_select(jb_code_base *code);
bool jb_code_base_uses(const jb_code_base *code, const char *name);

// emit.c: the file's text without what does not stay.
const char *jb_file_emit(const jb_code_base *code, const jb_unit_file *file);

// Loads and splits. `input` must outlive the result.
jb_code_base *jb_code_base_read(jb_arena *arena, const jb_prepare_input *input);
