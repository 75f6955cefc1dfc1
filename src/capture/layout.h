// How a launch's memory becomes a spec's buffers. A layout belongs to the arena that it was made
// in, and borrows from the launch.
#pragma once

#include "capture/launch.h"

typedef struct jb_piece jb_piece;

typedef enum jb_mark_kind { JB_MARK_POINTER, JB_MARK_TENSOR_MAP, JB_MARK_TEXTURE } jb_mark_kind;

// Bytes of a parameter or a table that stand for a place in a piece.
typedef struct jb_mark {
    jb_mark_kind kind;
    size_t at, bytes;
    uint64_t address;
    jb_piece *piece;
    size_t offset; // in that
    const jb_tensor_map *map;
    const jb_recorded_texture *texture;
    const char *name; // of its arg, unless it is a pointer
} jb_mark;

typedef JB_LIST(jb_mark) jb_marks;

// What replays have shown of a piece that the kernel overwrites without reading it.
typedef struct jb_overwriting {
    size_t first, end;    // bytes, if it writes all of those and no others
    const uint8_t *start; // otherwise: contents to start from that are wrong wherever it writes
} jb_overwriting;

// One buffer.
struct jb_piece {
    const char *name;
    const char *variable; // that it is, or NULL
    uint64_t address;
    size_t bytes;
    const uint8_t *before, *after;
    jb_element element;
    bool is_changed;
    bool is_const;     // by its type, so the kernel does not write it
    bool is_texels;    // a texture's, whose element is the texel
    bool is_spanned;   // by more than plain pointers, so it must keep its length
    jb_marks pointers; // that it holds before the launch
    uint8_t *is_data; // for each 8 bytes: no pointer before the launch or after it. NULL if all are

    bool is_unsteady;  // replays do not give it the program's bytes
    jb_scalar near_as; // but come near, read as these numbers
    jb_overwriting *overwriting;
    bool is_unused; // it is not written, and no output depends on it
};

typedef struct jb_layout_style {
    bool is_cut;     // an allocation is divided at the pointers into it
    bool is_literal; // only parameters hold pointers, and none is a texture
} jb_layout_style;

typedef struct jb_layout {
    const jb_captured *captured;
    JB_LIST(jb_piece *) pieces; // a table comes after what it points into
    jb_marks *marks;            // for each parameter, in order
    const char **names;         // likewise
    jb_strings taken;           // names
    jb_hash shape;              // equal for layouts that are the same
} jb_layout;

jb_layout *jb_layout_make(jb_arena *arena, const jb_captured *captured, jb_layout_style style);

// Whether its words are compared and restored as u64, since some are pointers.
bool jb_piece_has_pointers(const jb_piece *piece);
