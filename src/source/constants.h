// Integer constant expressions, as #if lines, launch bounds and template arguments have them.
#pragma once

#include "source/model.h"

// A name has the value that `code` first assigns to it. Without one, or with `code` NULL, it counts
// as 0. Sets *known if every token was understood.
int64_t jb_constant_evaluate(jb_tokens tokens, const jb_code_base *code, bool *known);
