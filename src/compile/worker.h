// The compile worker: a process that takes orders and answers each with a jb_binary.
#pragma once

#include "compile/toolchain.h"

#define JB_COMPILE_WORKER_ROLE "compile-worker"

extern const jb_shape jb_compile_order_shape;

// Serves until the channel closes; returns the exit code.
int jb_compile_worker_serve(int channel);
