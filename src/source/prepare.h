// Makes ordinary code fit for NVRTC, which takes neither host code nor standard headers.
// Host code is blanked out, so that every line keeps its number.
#pragma once

#include "source/headers.h"

#define JB_DEFAULT_DEVICE "-default-device"

// It borrows what it points to. Only the text is needed.
typedef struct jb_prepare_input {
    const char *text;           // an expansion; see expansion.h
    const char *wanted;         // code that goes below it and names the kernels, or NULL
    jb_strings library_options; // the macros that the libraries test
    bool default_device;        // what has no qualifier is device code, if device code uses it
    bool only_wanted;           // device code that `wanted` does not lead to is left out too
    bool as_written;            // the text is not expanded, and all of it stays
    bool nvrtc_integers;        // int64_t is long long, not nvcc's long
} jb_prepare_input;

typedef struct jb_device_code {
    const char *text;
    const char *libraries; // #include lines that go first
    const char *prelude;   // stand-ins for what the device code uses of the standard library
    jb_strings options;    // without which NVRTC refuses what nvcc takes
    jb_strings missing;    // the headers that were not found
    const char *refusal;   // why it is beyond a limit, or NULL
    const struct jb_code_base *code;
} jb_device_code;

// The result belongs to `arena`. What it does not understand is left to the compiler.
jb_device_code jb_prepare(jb_arena *arena, const jb_prepare_input *input);

// Why a compiler's refusal may be the fault of preparation or of NVRTC; NULL if it sees no reason.
const char *jb_prepare_explain(const jb_device_code *prepared, const char *message);
