#pragma once

#include "compile/toolchain.h"

// Only preprocesses, as for the device. It fills a zeroed `binary`, in `arena`, with the expansion
// (see source/expansion.h) or else with why there is none. Only a compile worker calls this.
void jb_nvcc_expand(jb_arena *arena, const jb_compile_order *order, jb_binary *binary);
