// NVRTC's functions, loaded at run time. Only a compile worker calls these.
#pragma once

#include "compile/toolkit.h"
#include "source/mirror.h"
#include "spec/spec.h"

bool jb_nvrtc_load(const jb_toolkit *toolkit, jb_error *error);

// 1300 for 13.0.
int jb_nvrtc_version(void);

bool jb_nvrtc_check_arch(jb_arena *arena, const jb_arch *arch, jb_error *error);

// Call it before any program that has --pch.
void jb_nvrtc_make_room_to_precompile(void);

// Whether it knows the option.
bool jb_nvrtc_takes(const char *option);

typedef struct jb_nvrtc_program {
    const char *path;
    jb_mirror unit;
    jb_strings options;
    jb_strings names; // of the kernels to instantiate, in C++
} jb_nvrtc_program;

typedef struct jb_nvrtc_output {
    bool compiled;
    const char *log; // as it is, so perhaps not printable
    jb_bytes ptx, cubin;
    jb_strings symbols; // for the names
    double milliseconds;
} jb_nvrtc_output;

// Code that NVRTC refuses is no failure. The output belongs to `arena`.
bool jb_nvrtc_run(jb_arena *arena, const jb_nvrtc_program *program, jb_nvrtc_output *output,
                  jb_error *error);
