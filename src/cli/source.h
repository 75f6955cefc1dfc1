// A .cu file that the command line names.
#pragma once

#include "cli/cli.h"

// With the flags that --compile-commands and --flags give it. Both belong to the invocation.
bool jb_invocation_source(jb_invocation *invocation, const char *path, jb_source *source,
                          jb_strings *flags, jb_error *error);
