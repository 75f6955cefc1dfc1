// Asks the compiler for kernels' signatures and types' layouts; see signature.cuh.
#pragma once

#include "compile/binary.h"
#include "compile/request.h"

// The start of the signature kernel's symbol.
#define JB_SIGNATURE_SYMBOL "_Z18jitbench_signature"

// Adds the declarations that go below the source, and returns the C++ name of the signature kernel,
// which the compiler must then be made to instantiate.
const char *jb_signature_write(jb_text *unit, const jb_request *request);

// Fills the parameters of binary->kernels, which must be listed already, and binary->layouts.
bool jb_signature_read(jb_arena *arena, const char *symbol, const jb_request *request,
                       jb_binary *binary, jb_error *error);
