// A spec while it is being guessed from flattened code. All of it lives in the code's arena.
#pragma once

#include "source/kernels.h"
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

typedef struct jb_draft {
    jb_arena *arena;
    jb_code_base *code;
    const jb_kernel_outline *kernel;
    jb_strings names; // that the spec has given out
    jb_choices choices;
    jb_strings sizes, pass;
    size_t fields_read;
    const char *count;          // of every buffer
    jb_text params, lets, args; // lines of YAML
} jb_draft;

// types.c
const char *jb_draft_spell(const jb_draft *draft, jb_tokens tokens); // valid at the file's end
jb_variable jb_variable_read(const jb_draft *draft, jb_tokens tokens);

// templates.c: gives the spec's `kernel`. `given` are the user's template arguments, if any.
const char *jb_draft_choose(jb_draft *draft, jb_stretches given);

// arguments.c: fills in sizes, lets, args and pass.
void jb_draft_arguments(jb_draft *draft);

// launch.c: gives the lines under `launch`.
const char *jb_draft_launch(jb_draft *draft);

// draft.c
bool jb_draft_uses_axis(const jb_draft *draft, const char *axis); // "y" or "z" of the grid
const char *jb_draft_name(jb_draft *draft, const char *wanted);   // with '_' added if it is taken
const char *jb_yaml_scalar(jb_arena *arena, const char *text);    // in quotes if it needs them
