// Links relocatable device code with the device runtime, through nvJitLink.
#pragma once

#include "compile/binary.h"
#include "compile/request.h"
#include "compile/toolkit.h"

// If the image is relocatable, fills `linked` or else `link_fault`, in `arena`. Only a worker calls
// this.
void jb_link_device_code(jb_arena *arena, const jb_toolkit *toolkit, const jb_request *request,
                         jb_binary *binary);

// Folds in the linker and the library that it would use.
void jb_link_identify(const jb_toolkit *toolkit, jb_hash *hash);
