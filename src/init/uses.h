// Where the file uses a function, and what the names there stand for.
#pragma once

#include "source/kernels.h"

// As in name<template_arguments><<<configuration>>>(arguments); any part may be missing.
typedef struct jb_use {
    const jb_token *name;
    jb_stretches template_arguments, configuration, arguments;
} jb_use;

typedef JB_LIST(jb_use) jb_uses;

// The launches come first. The list belongs to the code's arena.
jb_uses jb_uses_find(const jb_code_base *code, const jb_declaration *function);

// What the name at `token` was last given: in its function, by that function's first caller, or
// outside all functions. No tokens if that cannot be told. Sets *is_local unless it is the last.
jb_tokens jb_name_meaning(const jb_code_base *code, const jb_token *token, bool *is_local);
