// Files that are no arrays of numbers, though they could be read as such with no sign of a mistake.
#pragma once

#include "base/arena.h"

// What the file is, as in "a zip archive", by its name and its first bytes; NULL for raw data.
const char *jb_foreign_format(const char *path, jb_bytes start);
