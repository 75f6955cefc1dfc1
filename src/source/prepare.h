// Makes an ordinary .cu file fit for NVRTC, which takes neither host code nor standard headers.
// Host code is blanked out, in the user's headers too, so that every line keeps its number.
#pragma once

#include "base/text.h"

#define JB_DEFAULT_DEVICE "-default-device"

// It borrows what it points to. Only the text is needed.
typedef struct jb_prepare_input {
    const char *text, *path;
    int lines_above;            // in `path`, before the text starts
    const char *folder;         // the source's; NULL if it has none
    jb_strings folders;         // searched for the user's headers
    jb_strings toolkit_folders; // and for the toolkit's
    jb_strings included_first;  // the files that -include names
    const char *defines;        // the #define lines that go above the source, or NULL
    const char *flag_defines;   // those that -D stands for, or NULL
    const char *wanted;         // code that goes below it and names the kernels, or NULL
    bool default_device;        // what has no qualifier is device code, if device code uses it
    bool only_wanted;           // device code that `wanted` does not lead to is left out too
    bool device_only;           // it is known to hold no host code
    bool keep_includes;         // for a compiler that has the standard headers
} jb_prepare_input;

typedef struct jb_header_text {
    const char *name, *text;
} jb_header_text;

typedef JB_LIST(jb_header_text) jb_header_texts;

typedef struct jb_device_code {
    const char *text;
    jb_header_texts headers; // for the compiler to take from memory
    const char *libraries;   // #include lines that can go first, where no define reaches them
    const char *prelude;     // stand-ins for what the device code uses of the standard library
    jb_strings options;      // without which NVRTC refuses what nvcc takes
    const struct jb_code_base *code;
} jb_device_code;

// The result belongs to `arena`, and borrows `input`. It cannot fail: what it does not understand
// is left to the compiler.
jb_device_code jb_prepare(jb_arena *arena, const jb_prepare_input *input);

bool jb_device_code_equal(const jb_device_code *a, const jb_device_code *b);

// What a missing header leaves in the log, before its name.
#define JB_LEFT_OUT_MARK "jitbench left out "

// Notes the missing headers that a compiler's log shows were left out.
void jb_prepare_note_missing(jb_arena *arena, const char *log, jb_strings *notes);

// A compiler's refusal, with the reason added if the file may be beyond NVRTC.
const char *jb_prepare_explain(const jb_device_code *prepared, const char *message);
