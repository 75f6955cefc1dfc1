// A spec, typed and checked, with its expressions parsed but not yet evaluated.
// All of it belongs to the arena that it was loaded in. A pointer is NULL where a key is absent.
#pragma once

#include "base/hash.h"
#include "spec/arch.h"
#include "spec/template.h"

typedef enum jb_numbers {
    JB_NUMBERS_INTEGERS,
    JB_NUMBERS_WHOLE_DOUBLES,
    JB_NUMBERS_FRACTIONS, // doubles, at least one of them not whole
} jb_numbers;

// One name, or several that move together.
typedef struct jb_axis {
    jb_strings names;
    jb_place place;
    int64_t count;
    jb_value *values;    // `count` rows of names.count; NULL for an evenly spaced range
    int64_t from, step;  // of that range, which may be too long to list
    jb_numbers *numbers; // by column; NULL for that range
} jb_axis;

typedef JB_LIST(jb_axis) jb_axes;

jb_value jb_axis_value(const jb_axis *axis, int64_t row, size_t column);

// The row of an evenly spaced range that has the value, or -1.
int64_t jb_axis_row_in_range(const jb_axis *axis, jb_value value);

typedef struct jb_let {
    const char *name;
    jb_place place;
    jb_expr *expr;
} jb_let;

typedef struct jb_define {
    const char *name;
    jb_template *value;
} jb_define;

typedef struct jb_flag_set {
    const char *name; // NULL in a spec without flag sets
    const jb_node *flags;
} jb_flag_set;

// One part of a by-value argument: "" for all of it, else a path such as "origin.x".
typedef struct jb_value_part {
    const char *path;
    jb_exprs lanes; // several for an array or a vector
} jb_value_part;

typedef JB_LIST(jb_value_part) jb_value_parts;

// CUDA C++ for an element, or for the field at `path`.
typedef struct jb_code_part {
    const char *path, *code;
    jb_place place;
} jb_code_part;

// An `init` or an `expect`: a file, or code.
typedef struct jb_contents {
    jb_place place;
    jb_template *file;
    JB_LIST(jb_code_part) parts;
    JB_LIST(int) uses;    // the slots of the names that the code mentions
    bool takes_addresses; // of buffers, and may keep them
} jb_contents;

typedef struct jb_tensor_map_spec {
    jb_expr *of;
    jb_exprs dims, strides, box;
    jb_template *swizzle, *type, *promotion, *fill;
} jb_tensor_map_spec;

typedef struct jb_texture_spec {
    jb_expr *of, *normalized;
    jb_exprs dims;
    jb_template *filter, *address;
} jb_texture_spec;

enum { JB_FILTER_POINT, JB_FILTER_LINEAR };
enum { JB_ADDRESS_CLAMP, JB_ADDRESS_BORDER, JB_ADDRESS_WRAP, JB_ADDRESS_MIRROR };
extern const char *const jb_filter_names[], *const jb_address_names[], *const jb_promotion_names[],
                                                                           *const jb_fill_names[];

typedef enum jb_role { JB_ROLE_IN, JB_ROLE_OUT, JB_ROLE_INOUT, JB_ROLE_SCRATCH } jb_role;
typedef enum jb_check { JB_CHECK_EACH, JB_CHECK_SUM, JB_CHECK_UNORDERED } jb_check;
typedef enum jb_arg_kind {
    JB_ARG_VALUE,
    JB_ARG_BUFFER,
    JB_ARG_TENSOR_MAP,
    JB_ARG_TEXTURE,
    JB_ARG_WORDS,
    JB_ARG_KINDS
} jb_arg_kind;

typedef struct jb_arg {
    const char *name;
    jb_place place;
    jb_arg_kind kind;
    jb_template *type;
    jb_value_parts value;
    jb_expr *count;
    bool symbol;
    const char *variable; // the symbol's name, if that is not the arg's
    jb_tensor_map_spec *tensor_map;
    jb_texture_spec *texture;
    jb_exprs *words;
    jb_role role;
    jb_contents *init, *expect, *valid;
    jb_expr *rtol, *atol;
    bool exact;
    jb_template *outliers;
    jb_check check;
} jb_arg;

// Whether all of its value is one {cpp: ...}.
bool jb_arg_is_cpp(const jb_arg *arg);

typedef struct jb_launch_spec {
    jb_exprs block, grid, threads, cluster;
    jb_expr *shared, *carveout, *dependent;
    bool cooperative;
} jb_launch_spec;

// A launch, a call of a host function, or a fill.
typedef struct jb_step_spec {
    jb_place place;
    jb_template *kernel, *call;
    jb_exprs *pass; // NULL passes every arg
    jb_launch_spec *launch;
    jb_expr *fill, *value, *repeat;
    bool untimed;
} jb_step_spec;

typedef struct jb_metrics_spec {
    jb_expr *bytes, *flops, *items;
} jb_metrics_spec;

typedef struct jb_measure_spec {
    jb_template *cache, *load, *timer, *span, *submit, *streams, *copies, *margin, *warmup,
        *samples, *max_time, *timeout;
} jb_measure_spec;

typedef enum jb_name_kind {
    JB_NAME_SIZE,
    JB_NAME_PARAM,
    JB_NAME_LET,
    JB_NAME_ARG,
    JB_NAME_STEP
} jb_name_kind;

typedef struct jb_name {
    const char *name;
    jb_name_kind kind;
    size_t index; // into the lets or the args
    jb_place place;
} jb_name;

// Every name that a variant's expressions can use. A name's slot is its position: first the
// sizes, then the params, in the order written.
typedef struct jb_scope {
    JB_LIST(jb_name) names;
    size_t size_count, param_count;
    jb_map by_name;
} jb_scope;

// The slot, or -1.
int jb_scope_find(const jb_scope *scope, const char *name);

// In `pass`, for a host function: the stream that is being timed.
#define JB_STREAM_WORD "stream"

typedef enum jb_arrays { JB_ARRAYS_NUMPY, JB_ARRAYS_TORCH } jb_arrays;

typedef enum jb_compiler { JB_COMPILER_AUTO, JB_COMPILER_NVRTC, JB_COMPILER_NVCC } jb_compiler;

typedef JB_LIST(jb_compiler) jb_compilers;

typedef struct jb_named_toolkit {
    const char *name, *folder; // both NULL for the one that jitbench finds
} jb_named_toolkit;

typedef JB_LIST(jb_named_toolkit) jb_named_toolkits;

// A variant with all that it inherits filled in. A spec without variants has one, named "default".
typedef struct jb_variant {
    const char *name;
    jb_place place;
    bool yardstick; // verify: false
    jb_template *source;
    const jb_node *code;
    jb_template *binary;    // the file that its kernels come from; it then needs no source
    jb_compilers compilers; // at least one
    bool untouched;         // prepare: false
    jb_axes params;
    JB_LIST(jb_let) lets;
    jb_exprs where;
    JB_LIST(jb_define) defines;
    jb_templates flags;
    jb_templates *flag_sets; // one list for each of the spec's flag sets
    jb_templates nvcc_flags; // from `parity`
    JB_LIST(jb_arg) args;
    JB_LIST(jb_step_spec) steps; // a lone `kernel` becomes one step
    jb_step_spec lone; // kernel, pass and launch as written beside `steps` or in their place
    jb_metrics_spec *metrics;
    jb_measure_spec *measure;
    jb_scope scope;
    const struct jb_variant *reference; // it has this variant's params
    // Under --vs each variant has a twin, built from that revision, of which it is the `current`.
    const char *revision;
    const struct jb_variant *current;
    bool is_reference;
    bool host; // in a reference: it runs on the CPU, as a function of the source or in Python
    const jb_node *python; // FILE:FUNCTION, in place of any step
    jb_arrays arrays;
    bool calls; // one of its steps calls a host function
    jb_strings link;
    bool optional;
} jb_variant;

// The variant itself, unless it is of an earlier revision.
const jb_variant *jb_variant_current(const jb_variant *variant);

typedef enum jb_rank { JB_RANK_TIME, JB_RANK_BYTES, JB_RANK_FLOPS, JB_RANK_ITEMS } jb_rank;
typedef enum jb_strategy { JB_STRATEGY_ADAPTIVE, JB_STRATEGY_RANDOM } jb_strategy;

typedef struct jb_search_spec {
    int64_t budget;
    jb_strategy strategy;
} jb_search_spec;

typedef struct jb_parity_spec {
    const jb_node *against, *nvcc_flags, *band;
    double band_share; // `band`, if it is given
} jb_parity_spec;

// `--set NAME=V1,V2`. Loading marks the ones that named an axis.
typedef struct jb_override {
    const char *name, *values;
    bool used;
} jb_override;

typedef struct jb_spec_overrides {
    JB_LIST(jb_override) axes;
    jb_strings flags;               // for every build, with absolute paths
    const char *compile_commands;   // gives each source more flags; may be NULL
    jb_strings archs;               // replace the spec's unless empty
    jb_strings compilers, toolkits; // likewise
    const char *revision;           // --vs, or NULL
    struct jb_git *git;             // that serves it
} jb_spec_overrides;

typedef struct jb_spec {
    const jb_document *document;
    const char *folder; // that relative paths start from
    int64_t version;
    const char *name, *description;
    jb_strings include;
    jb_axes sizes;
    JB_LIST(jb_flag_set) flag_sets; // at least one
    JB_LIST(jb_arch) archs;         // at least one
    jb_named_toolkits toolkits;     // at least one
    JB_LIST(jb_variant) variants;   // at least one
    const jb_variant *baseline;
    jb_rank rank;
    jb_search_spec *search;
    jb_parity_spec *parity;
    const jb_node *variants_node, *baseline_node, *reference_node;
    jb_spec_overrides overrides; // that it was loaded with
} jb_spec;

// Words for the enums above, each ending with NULL.
extern const char *const jb_role_names[], *const jb_compiler_names[],
                                              *const jb_rank_names[], *const jb_strategy_names[];

bool jb_spec_overrides_any(const jb_spec_overrides *overrides);

// `overrides` may be NULL. Warnings go to stderr.
bool jb_spec_load(jb_arena *arena, const char *path, jb_spec_overrides *overrides, jb_spec **spec,
                  jb_error *error);

// The same from memory; `path` names it and anchors its relative paths.
bool jb_spec_parse(jb_arena *arena, const char *path, jb_bytes raw, jb_spec_overrides *overrides,
                   jb_spec **spec, jb_error *error);
