// Further builds of one source, and how to tell whether two are the same.
#pragma once

#include "binary/identity.h"
#include "compile/flags.h"
#include "compile/pool.h"

// Starts a build of the request's source with other flags or another compiler.
jb_build *jb_submit_variation(jb_pool *pool, const jb_request *request, jb_compiler compiler,
                              jb_flags flags);

// It borrows from the binary.
jb_device_code jb_build_code(jb_arena *arena, const jb_binary *binary, const jb_arch *arch);

// jb_code_identity of two builds of one request. It is zero for a build that failed.
jb_hash jb_build_identity(const jb_binary *binary, const jb_binary *own, const jb_arch *arch);
