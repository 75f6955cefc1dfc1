// What a source says of the parameters of a kernel that a program has launched.
#pragma once

#include "compile/binary.h"
#include "compile/request.h"

// What a buffer holds. Zero is unknown.
typedef struct jb_element {
    const char *type; // as a spec spells it
    jb_scalar scalar; // none for a struct
    size_t size;
} jb_element;

// A parameter, or one of its fields. Where only a binary tells of it, it has just its facts.
typedef struct jb_field {
    const char *name, *type;         // either may be NULL
    jb_type_facts facts;             // its offset is within the parameter
    jb_element target;               // what it points to; for a table, what the pointers there do
    JB_LIST(struct jb_field) fields; // none unless all are known
} jb_field;

typedef JB_LIST(jb_field) jb_fields;

typedef struct jb_source_kernel {
    const char *name; // as a spec writes it
    jb_strings flags; // those given, and those that the file calls for
    jb_fields parameters;
    jb_fields variables; // those that were asked about; one that it lacks has no size
} jb_source_kernel;

// `request` gives the source, its flags and the arch. `symbol` is the program's, and `variables`
// are names. The result belongs to `arena`. Fails if the source does not build that kernel.
bool jb_source_kernel_read(jb_arena *arena, const jb_request *request, const char *symbol,
                           jb_strings variables, jb_source_kernel *kernel, jb_error *error);

// The numbers of that format; unknown for JB_SCALAR_NONE.
jb_element jb_element_of(jb_scalar scalar);
