// The expression language: C over 64-bit integers, doubles and words.
#pragma once

#include "base/value.h"
#include "spec/node.h"

enum {
    JB_EXPR_MOST_NESTING = 256,
    JB_EXPR_MOST_HEIGHT = 2048, // of a tree with its lets written out; bounds the stack
};

typedef enum jb_device_fact {
    JB_FACT_SM_COUNT,
    JB_FACT_L2_BYTES,
    JB_FACT_MAX_SHARED,
    JB_FACT_CC,
    JB_FACT_COUNT,
} jb_device_fact;

extern const char *const jb_device_fact_names[JB_FACT_COUNT + 1]; // "device.sm_count", ...

typedef enum jb_operator {
    JB_OP_CONSTANT,
    JB_OP_NAME,
    JB_OP_DEVICE,
    JB_OP_CHOOSE,
    JB_OP_AND,
    JB_OP_OR,
    JB_OP_NOT,
    JB_OP_NEGATE,
    JB_OP_ADD,
    JB_OP_SUBTRACT,
    JB_OP_MULTIPLY,
    JB_OP_DIVIDE,
    JB_OP_REMAINDER,
    JB_OP_SHIFT_LEFT,
    JB_OP_SHIFT_RIGHT,
    JB_OP_BIT_AND,
    JB_OP_BIT_OR,
    JB_OP_EQUAL,
    JB_OP_UNEQUAL,
    JB_OP_LESS,
    JB_OP_AT_MOST,
    JB_OP_GREATER,
    JB_OP_AT_LEAST,
    JB_OP_CDIV,
    JB_OP_MIN,
    JB_OP_MAX,
    JB_OP_ABS,
    JB_OP_FLOOR,
    JB_OP_POW,
    JB_OP_SQRT,
    JB_OP_LOG2,
    JB_OP_SIZEOF,
    JB_OP_CPP, // the whole of an expression whose text is C++
} jb_operator;

typedef struct jb_term {
    jb_operator op;
    int height;
    int slot;            // of a name, once bound; or a jb_device_fact
    bool may_be_sources; // a name in C++ or in sizeof, which the spec need not have
    size_t offset;       // of a name in C++ text
    bool real;           // C would give it a floating type; for a name, set when it is bound
    jb_value value;      // a constant; a name's word
    jb_place place;
    struct jb_term *operands[3];
} jb_term;

typedef JB_LIST(jb_term *) jb_terms;

// Belongs to the arena that it was parsed in.
typedef struct jb_expr {
    jb_term *root;
    const char *text;
    jb_place place;
    jb_terms names; // every JB_OP_NAME, for binding
    size_t term_count;
} jb_expr;

typedef JB_LIST(jb_expr *) jb_exprs;

// `place` is where `text` starts.
bool jb_expr_parse(jb_arena *arena, const char *text, jb_place place, jb_expr **expr,
                   jb_error *error);

// C++ for the compiler. Any of its names may turn out to be the source's.
jb_expr *jb_expr_of_cpp(jb_arena *arena, const char *text, jb_place place);

// Works out each term's `real` again, once its names have theirs. As in C, `c ? 1 : 0.5` is a
// double whichever side is chosen.
void jb_expr_infer_types(const jb_expr *expr);

// Has the compiler answer. A value is unresolved until it has.
typedef struct jb_questioner {
    bool (*measure)(struct jb_questioner *self, const char *type,
                    jb_value *value); // false for no type
    bool (*compute)(struct jb_questioner *self, const jb_expr *cpp, jb_value *value,
                    jb_error *error);
} jb_questioner;

// Gives names and device facts their values.
typedef struct jb_environment {
    bool (*lookup)(struct jb_environment *self, const jb_term *name, jb_value *value,
                   jb_error *error);
    jb_arena *arena;           // for the text of results
    jb_questioner *questioner; // NULL where the answer is needed before compiling
} jb_environment;

// The result may be JB_VALUE_UNRESOLVED.
bool jb_expr_evaluate(const jb_expr *expr, jb_environment *environment, jb_value *value,
                      jb_error *error);

// Hints at the values that the expression's names have. Returns false.
bool jb_expr_hint_values(const jb_expr *expr, jb_environment *environment, jb_error *error);
