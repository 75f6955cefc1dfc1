// A launch's parameters as a spec's args.
#pragma once

#include "capture/layout.h"

// How much of what is known of types a spec uses.
typedef enum jb_typing {
    JB_TYPING_NONE,    // every buffer is bytes, and every parameter is words
    JB_TYPING_BUFFERS, // structs by value are still words
    JB_TYPING_ALL,
} jb_typing;

jb_element jb_piece_element(const jb_piece *piece, jb_typing typing);

// Adds the lines of the args that are no buffers, and gives the items of `pass`, in the text's
// arena.
jb_strings jb_values_write(jb_text *args, const jb_layout *layout, jb_typing typing);
