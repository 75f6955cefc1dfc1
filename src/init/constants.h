// Integer expressions of literals.
#pragma once

#include "source/model.h"

// False unless every token was understood.
bool jb_constant_evaluate(jb_tokens tokens, int64_t *value);
