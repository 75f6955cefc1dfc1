// The kinds of argument, a file each: what one adds to a job, and how it is passed.
#pragma once

#include "bind/binding.h"

// Either may be NULL.
typedef struct jb_arg_binder {
    bool (*declare)(jb_binding *binding, const jb_work_arg *arg);
    // For a JB_VALUE_OBJECT. It checks the arg against the parameter's real type.
    bool (*pass)(jb_binding *binding, const jb_work_arg *arg, const jb_type_facts *type,
                 jb_parameter *parameter);
} jb_arg_binder;

extern const jb_arg_binder jb_value_binder, jb_buffer_binder, jb_tensor_map_binder,
    jb_texture_binder, jb_words_binder;

// symbol.c: the name that the binary has for the arg's variable, which must hold `bytes`.
bool jb_find_variable(jb_binding *binding, const jb_arg *arg, size_t bytes, const char **symbol);

// buffer.c: writes a buffer's address, or null, at byte `at`.
bool jb_encode_pointer(jb_binding *binding, jb_value value, const jb_type_facts *type, int64_t at,
                       jb_parameter *parameter);

// value.c: writes a pointer, or one value for each lane, at byte `at`.
bool jb_encode_lanes(jb_binding *binding, jb_values lanes, const jb_type_facts *type, int64_t at,
                     jb_parameter *parameter);

// value.c: a by-value arg in its own type.
bool jb_encode_arg(jb_binding *binding, const jb_work_arg *arg, jb_parameter *parameter);
