// The flags that a project's build gives nvcc, from its compile_commands.json.
#pragma once

#include "base/text.h"

// The file that `path` stands for: itself, or the one in that folder.
const char *jb_commands_file(jb_arena *arena, const char *path);

// The source's flags, macros and folders, one word each, in `arena`. Their paths are absolute, and
// options files are read. What chooses the archs and the outputs is left out. Fails with
// JB_EXIT_USAGE, also if the build compiles the source in two ways.
bool jb_commands_flags(jb_arena *arena, const char *path, const char *source, jb_strings *flags,
                       jb_error *error);
