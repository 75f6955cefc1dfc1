// What the parts of binding share. Private to bind/.
#pragma once

#include "bind/bind.h"

typedef struct jb_binding {
    const jb_binder *binder;
    jb_arena *arena; // the binder's
    const jb_work *work;
    const jb_binary *binary; // of the work's request
    jb_job *job;
    const char *function; // whose parameter at `position` is being bound, in C++; else NULL
    size_t position;
    // A part that returns false has set these two, or else `error`.
    jb_status status;
    const char *refusal;
    jb_error *error;
} jb_binding;

// Has the value false, for `return JB_MISFIT(...)`.
#define JB_MISFIT(binding, ...)                                                                    \
    ((binding)->refusal = jb_string_printf((binding)->arena, __VA_ARGS__),                         \
     (binding)->status = JB_STATUS_BAD_ARGUMENTS, false)

// Adds it to the job's modules, unless it did not build.
bool jb_binding_add_module(jb_binding *binding, const jb_binary *binary);

// Waits for a build of the tool's own, adds it, and gives a call of its kernel.
bool jb_binding_build(jb_binding *binding, const jb_request *request, const jb_binary **binary,
                      jb_call *call);

// What the driver is to load.
jb_module jb_binary_module(const jb_binary *binary);

// A call of one of the binary's functions, with no parameters yet.
jb_call jb_binary_call(const jb_binary *binary, size_t kernel, int module);

// A built-in type's, or the compiler's for one from the source.
jb_type_facts jb_arg_facts(const jb_binding *binding, const jb_work_arg *arg);

// The type of `size` bytes that a value stands for where nothing else tells.
jb_type_facts jb_facts_for_value(const jb_binding *binding, jb_value value, int64_t size);

const char *jb_type_describe(const jb_binding *binding, const jb_type_facts *type);

// Zeros, or a copy of `bytes` unless that is NULL.
jb_parameter jb_parameter_make(jb_arena *arena, const void *bytes, size_t size);
