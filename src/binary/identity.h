// What "the same code" means.
#pragma once

#include "compile/binary.h"
#include "spec/arch.h"

// Equal for binaries whose kernels have the same code, and that give the variables of NVRTC's build
// `own` the same initial values. Unlike jb_binary_code_hash, it looks past the names in PTX.
jb_hash jb_code_identity(const jb_binary *binary, const jb_binary *own, const jb_arch *arch);
