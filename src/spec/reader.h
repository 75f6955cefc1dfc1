// Reading nodes into the spec's structs, driven by the tables in keys.c. Private to spec/.
#pragma once

#include "spec/spec.h"

enum {
    JB_SPEC_MOST_ITEMS = 1000000,     // with each variant written out in full
    JB_SPEC_LONGEST_TEXT = 256 << 10, // of an expression, a template or a line of flags
};

typedef struct jb_reader {
    jb_arena *arena;
    jb_error *error;
    const jb_spec *spec;
    const struct jb_table *top; // the keys of the spec's top level
    const jb_node *work;        // the variant being read, with what it inherits
    jb_exprs unbound;           // its expressions, whose names are bound once all of it is read
    size_t spent;               // of JB_SPEC_MOST_ITEMS
} jb_reader;

typedef struct jb_key jb_key;

// One way of writing a value.
typedef struct jb_form {
    bool (*read)(jb_reader *reader, const jb_key *key, const jb_node *node, void *target);
    // Its JSON Schema, in which "TABLE" stands for the key's table and "CHOICES" for its choices.
    const char *schema;
    bool is_shared; // its text is not read again by each variant that inherits it
} jb_form;

// What a variant's value does to the inherited one.
typedef enum jb_merge {
    JB_MERGE_REPLACE,
    JB_MERGE_APPEND,
    JB_MERGE_NAMED,    // lists, by their items' names
    JB_MERGE_KEYS,     // mappings, by their keys
    JB_MERGE_OWN_KEYS, // the same for keys that the user names, which null takes out
    JB_MERGE_DEFINES,  // the same, where a list of names stands for a mapping
    JB_MERGE_CONTENTS, // by fields, unless either is a file
} jb_merge;

typedef struct jb_table {
    const char *what;              // "an arg"
    size_t size;                   // of the struct that it fills
    const jb_key *keys;            // ends with a zeroed key
    const struct jb_table *shared; // more keys that are allowed here
} jb_table;

enum { JB_MOST_RIVALS = 2 };

struct jb_key {
    const char *name;
    const jb_form *form;
    size_t offset;
    const char *help;
    const char *const *choices; // the default first
    const jb_table *table;
    jb_merge merge;
    // They cannot be set with this key, which is dropped when a variant sets one of them.
    const char *rivals[JB_MOST_RIVALS];
};

// The top level is jb_spec_table over jb_work_table; a variant and a reference add to the latter.
extern const jb_table jb_spec_table, jb_work_table, jb_variant_table, jb_reference_table,
    jb_launch_table;

// Searches the shared keys too; NULL if there is none.
const jb_key *jb_table_find(const jb_table *table, const char *name);

// Refuses a key that the table lacks, with a hint.
bool jb_table_check_keys(jb_reader *reader, const jb_table *table, const jb_node *map);

// Reads each key of a mapping into `target`; a null value is as good as none.
bool jb_table_read(jb_reader *reader, const jb_table *table, const jb_node *map, void *target);

// `over` laid on `base` by the table's merge rules. Either may be NULL. With no table, keys
// replace.
const jb_node *jb_table_merge(jb_arena *arena, const jb_table *table, const jb_node *base,
                              const jb_node *over);

// Counts `items`, and more for long `text`, towards the limit. Variants and steps read again what
// they inherit, so a small file could otherwise take any amount of time and memory.
bool jb_reader_spend(jb_reader *reader, size_t items, const char *text, jb_place place);

// Refuses text beyond JB_SPEC_LONGEST_TEXT, before it is parsed.
bool jb_reader_check_length(jb_reader *reader, const char *text, jb_place place);

// Pieces of the forms.
const jb_node *jb_cpp_of(const jb_node *node); // the code of {cpp: CODE}; else NULL
bool jb_read_expr(jb_reader *reader, const char *what, const jb_node *node, jb_expr **expr);
bool jb_read_exprs(jb_reader *reader, const char *what, const jb_node *node, jb_exprs *exprs);
bool jb_read_template(jb_reader *reader, const char *text, jb_place place, jb_template **pattern);
bool jb_read_path(jb_reader *reader, const char *what, const jb_node *node, jb_template **pattern);
bool jb_read_flags(jb_reader *reader, const jb_node *node, jb_templates *flags);
bool jb_read_name(jb_reader *reader, const char *text, jb_place place);

// forms.c
extern const jb_form jb_form_text, jb_form_symbol, jb_form_name, jb_form_folders, jb_form_boolean,
    jb_form_opposite, jb_form_choice, jb_form_count, jb_form_node, jb_form_expr, jb_form_conditions,
    jb_form_pass, jb_form_dimensions, jb_form_extents, jb_form_template, jb_form_kernel,
    jb_form_path, jb_form_code, jb_form_table, jb_form_lets, jb_form_defines, jb_form_flags,
    jb_form_flag_sets, jb_form_archs, jb_form_deferred_table, jb_form_deferred_tables;

// axes.c
extern const jb_form jb_form_axes;
jb_numbers jb_axis_numbers(const jb_axis *axis, size_t column);
bool jb_axes_override(jb_reader *reader, jb_axes *axes, jb_spec_overrides *overrides);

// args.c
extern const jb_form jb_form_args, jb_form_value, jb_form_contents, jb_form_condition;

// rivals.c
extern const jb_form jb_form_compilers, jb_form_toolkits;

// --compiler and --toolkit, and the one compiler or toolkit that a spec without them has.
bool jb_compilers_finish(jb_reader *reader, jb_variant *variant);
bool jb_toolkits_finish(jb_reader *reader, jb_spec *spec);

// Puts a twin for --vs before the variants, for each of them.
bool jb_variants_add_revision(jb_reader *reader, jb_spec *spec);

// steps.c
extern const jb_form jb_form_steps, jb_form_libraries, jb_form_python;

// Makes a lone kernel the one step, or checks that there are steps.
bool jb_steps_finish(jb_reader *reader, jb_variant *variant);

// scope.c: collects the variant's names, binds the reader's expressions and refuses cycles.
bool jb_scope_build(jb_reader *reader, jb_variant *variant);
