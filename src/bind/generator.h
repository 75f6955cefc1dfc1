// Writes the small kernels that make a buffer's initial and expected contents. Sizes and values
// are passed at run time, so that one build serves every point.
#pragma once

#include "plan/work.h"

#define JB_GENERATOR_KERNEL "jitbench_generate"

// It belongs to the arena that it was written in.
typedef struct jb_generator {
    jb_request request;
    // The names that its kernel takes, after the destination, the count, the set and the seed.
    JB_LIST(int) slots;
    bool draws;      // random numbers
    bool has_source; // it is compiled after the user's
} jb_generator;

typedef struct jb_generator_task {
    const jb_work *work;
    jb_type element;  // that it writes, or whose fields it lists
    jb_arch own_arch; // for code that doesn't need the user's source
    bool with_source; // even if no type needs that
} jb_generator_task;

// A build of `code`, which defines JB_GENERATOR_KERNEL, below the work's source. It gets the
// headers of the number formats that `includes` mentions.
jb_request jb_generator_after_source(jb_arena *arena, const jb_work *work, const char *includes,
                                     const char *code);

// `contents` is the arg's `init`, `expect` or `valid`, and is code.
jb_generator jb_generator_for_contents(jb_arena *arena, const jb_generator_task *task,
                                       const jb_contents *contents);

// Whether a buffer of this format with no `init` starts random and not zero.
bool jb_generator_has_default(const jb_arg *arg, jb_scalar scalar);

// uniform(-1, 1) in each lane of an element of `size` bytes.
jb_generator jb_generator_for_default(jb_arena *arena, jb_arch arch, jb_scalar scalar, size_t size);

// Its kernel fills a jb_field_list for the arg's struct.
jb_generator jb_generator_for_fields(jb_arena *arena, const jb_generator_task *task);

// The type that a name's value has in the code; zero for a word.
jb_type jb_generator_type_of(jb_arena *arena, const jb_work *work, int slot);
