// Reads PTX text. Results belong to the arena given.
#pragma once

#include "base/hash.h"
#include "base/text.h"

// A function or a variable at the top level. It borrows its text.
typedef struct jb_ptx_item {
    const char *name, *start, *end;
    bool is_function, is_variable, is_global; // a variable is __constant__ or else global
} jb_ptx_item;

typedef JB_LIST(const jb_ptx_item *) jb_ptx_items;

typedef struct jb_ptx_module {
    jb_map items;
    jb_ptx_items variables;
} jb_ptx_module;

jb_ptx_module jb_ptx_read(jb_arena *arena, const char *ptx);

// NULL if there is none of that name.
const jb_ptx_item *jb_ptx_find(const jb_ptx_module *module, const char *name, size_t length);

// Past one name, directive, register, number, string or other character.
const char *jb_ptx_skip_token(const char *at);

// An item with all that it refers to; empty if there is no such item.
typedef struct jb_ptx_extract {
    jb_ptx_items items;
    // In a form that two compilers' output can be compared in: without comments and line
    // information, and with symbols and labels numbered in order of appearance.
    const char *text;
} jb_ptx_extract;

jb_ptx_extract jb_ptx_extract_of(jb_arena *arena, const jb_ptx_module *module, const char *symbol);

// Only that text.
const char *jb_ptx_normalise(jb_arena *arena, const char *ptx, const char *symbol);

// Whether the kernel reaches a __device__ or static variable of the user's.
bool jb_ptx_has_globals(const char *ptx, const char *symbol);

// The symbols of the kernels that a PTX text defines.
jb_strings jb_ptx_kernels(jb_arena *arena, const char *ptx);

// "13.0.88", from the comment at the top of PTX; NULL if it is not there.
const char *jb_ptx_compiler_version(jb_arena *arena, const char *ptx);
