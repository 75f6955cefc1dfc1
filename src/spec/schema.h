// The JSON Schema of specs, made from the tables in keys.c. It is for editors, so it knows the
// keys and the forms of their values; names, expressions and files are left to the reader.
#pragma once

#include "base/json.h"

// The caller owns the returned reference.
json_t *jb_spec_schema(void);
