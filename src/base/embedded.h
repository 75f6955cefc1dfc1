// Files that the build puts inside the binary, so that it works when copied alone.
#pragma once

#include "base/arena.h"

typedef struct jb_embedded_file {
    const char *name;  // its path under src/
    jb_bytes contents; // followed by a zero byte
} jb_embedded_file;

// Ends with a zeroed entry. tools/embed.py generates it.
extern const jb_embedded_file jb_embedded_files[];

// The file's text, or NULL.
const char *jb_embedded_text(const char *name);
