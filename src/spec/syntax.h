// The likely fix for a line that YAML rejects. Hints are static.
#pragma once

#include <stdbool.h>

extern const char jb_syntax_ternary_hint[];

// `problem` and `context` are libyaml's words. `in_bare_code` is for a line of `code:` without a |.
const char *jb_syntax_hint(const char *line, const char *problem, const char *context,
                           bool in_bare_code);
