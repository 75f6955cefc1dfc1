// Shorthand for the members of the struct named RECORD. Private to results/.
#pragma once

#include "base/shape.h"

#define STRING(member) JB_ONE(RECORD, member, jb_shape_string)
#define STRINGS(member) JB_MANY(RECORD, member, jb_shape_string)
#define REAL(member) JB_ONE(RECORD, member, jb_shape_real)
#define COUNT(member) JB_ONE(RECORD, member, jb_shape_count)
#define BOOLEAN(member) JB_ONE(RECORD, member, jb_shape_bool)
#define SETTINGS(member) JB_ONE(RECORD, member, jb_shape_settings)
#define PART(member, shape) JB_OPTIONAL(RECORD, member, shape)
