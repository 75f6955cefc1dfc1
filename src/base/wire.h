// A compact binary form of shaped structs, for workers and the compile cache.
// Only the same build of the program can read it back.
#pragma once

#include "base/hash.h"
#include "base/shape.h"
#include "base/text.h"

void jb_wire_write(jb_text *out, const jb_shape *shape, const void *object);

// Of every member but those with one of the bits `aside`. Plain members must have no padding.
jb_hash jb_wire_hash(const jb_shape *shape, const void *object, unsigned aside);

// Fills a zeroed `object`, with all it points to in `arena`. Fails on cut or surplus bytes.
bool jb_wire_read(jb_arena *arena, jb_bytes bytes, const jb_shape *shape, void *object);

// A deep copy into a zeroed `copy`.
void jb_wire_copy(jb_arena *arena, const jb_shape *shape, const void *object, void *copy);
