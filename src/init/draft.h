// A spec while it is being guessed from expanded code. All of it lives in the code's arena.
#pragma once

#include "compile/binary.h"
#include "init/uses.h"
#include "init/yaml.h"
#include "spec/type.h"

// A template parameter, with the guess at its argument.
typedef struct jb_choice {
    const jb_symbol *symbol;
    const char *name, *value; // in the spec
    const char *spelling;     // "$name"
} jb_choice;

typedef JB_LIST(jb_choice) jb_choices;

// A parameter or a field.
typedef struct jb_variable {
    const jb_token *name; // NULL if it has none
    const char *spelling; // of its type, or of what it points to, for a spec
    jb_type type;
    const jb_declaration *record; // the class that it is
    jb_choices record_choices;    // what that class's template parameters stand for
    int pointers;
    bool is_const, is_enum;
} jb_variable;

typedef struct jb_size {
    const char *name;
    const jb_symbol *parameter; // NULL unless it is one of the kernel's own
    int64_t value;
    bool from_launch;
} jb_size;

// A name in the launcher, and the spec's for the same thing.
typedef struct jb_binding_of_name {
    const jb_token *token;
    const char *name;
} jb_binding_of_name;

typedef struct jb_draft {
    jb_arena *arena;
    jb_code_base *code;
    const jb_kernel_outline *kernel;
    jb_use use;       // that it follows; zero if the file has none
    jb_strings names; // that the spec has given out
    jb_choices choices;
    const char *name, *spelled_out; // the spec's `kernel`, and that with the choices' values
    bool has_guess;                 // among the template arguments
    bool hides_types;               // they are a pack, or too long to be params
    JB_LIST(jb_size) sizes;
    JB_LIST(jb_binding_of_name) bindings;
    jb_strings pass;
    const char *elements;       // how many a kernel is likely to work on
    jb_text params, lets, args; // lines of YAML
    const char *launch;         // likewise
} jb_draft;

// expressions.c: each is NULL, false or empty where the launcher's code is not understood.
const char *jb_draft_expression(const jb_draft *draft, jb_tokens tokens); // in the spec's names
jb_strings jb_draft_dimensions(const jb_draft *draft, jb_tokens tokens);  // likewise, of a dim3
bool jb_draft_constant(const jb_draft *draft, jb_tokens tokens, int64_t *value);
// Of an expression in the spec's names, with `added` to each size.
bool jb_draft_evaluate(const jb_draft *draft, const char *expression, int64_t added,
                       int64_t *value);

// counts.c: `passed` is what the launcher gives for the buffer, if that is known.
typedef struct jb_count {
    const char *count, *origin;
} jb_count;

jb_count jb_draft_count(const jb_draft *draft, const jb_variable *buffer, const char *name,
                        jb_tokens passed);

// types.c
const char *jb_draft_spell(const jb_draft *draft, jb_tokens tokens); // valid at the file's end
const char *jb_draft_spell_types(const jb_draft *draft, jb_stretches parameters); // likewise
jb_variable jb_variable_read(const jb_draft *draft, jb_tokens tokens);
bool jb_variable_is_plain(const jb_variable *variable); // enough to be compared field by field

// templates.c and arguments.c: see jb_draft_start and jb_draft_finish.
void jb_draft_choose(jb_draft *draft, jb_stretches given, const char *origin);
void jb_draft_arguments(jb_draft *draft, const jb_kernel *compiled);

// launch.c: gives the lines under `launch`.
const char *jb_draft_launch(jb_draft *draft);

// draft.c
void jb_draft_bind(jb_draft *draft, jb_tokens passed, const char *name); // if that is one name
bool jb_draft_uses_axis(const jb_draft *draft, const char *axis);        // "y" or "z" of the grid
const char *jb_draft_name(jb_draft *draft, const char *wanted); // with '_' added if it is taken
// Those that a compiler puts around names with internal linkage.
const char *jb_without_hidden_scopes(jb_arena *arena, const char *demangled);
