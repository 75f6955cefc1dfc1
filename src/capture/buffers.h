// A layout's pieces as a spec's args, and the files that those read.
#pragma once

#include "capture/values.h"

typedef struct jb_buffer_writer {
    jb_text *args;
    const char *folder; // for the files
    jb_typing typing;
    bool is_exact; // floats too are compared with ==
    bool is_trial; // nothing is expected, and all that may be written is an output
    jb_error *error;
} jb_buffer_writer;

bool jb_buffer_write(const jb_buffer_writer *writer, const jb_piece *piece);

// Saves NAME.npy, which holds `bytes` of that element.
bool jb_array_save(const jb_buffer_writer *writer, const char *name, jb_element element,
                   jb_bytes bytes);
