#include "results/explain.h"

#include "results/members.h"

#define RECORD jb_cause_record
static const jb_shape cause_shape =
    JB_STRUCT_SHAPE(RECORD, JB_REQUIRED(RECORD, cause, jb_shape_string),
                    JB_REQUIRED(RECORD, evidence, jb_shape_string));
#undef RECORD

#define RECORD jb_bound_record
static const jb_shape bound_shape =
    JB_STRUCT_SHAPE(RECORD, JB_REQUIRED(RECORD, by, jb_shape_string), REAL(share),
                    JB_REQUIRED(RECORD, evidence, jb_shape_string));
#undef RECORD

#define RECORD jb_explain_record
const jb_shape jb_explain_record_shape =
    JB_STRUCT_SHAPE(RECORD, STRING(against), JB_MANY(RECORD, causes, cause_shape),
                    PART(bound, bound_shape), STRING(listing), SETTINGS(opcodes), SETTINGS(kinds),
                    SETTINGS(counters), STRINGS(notes), STRING(diff));
#undef RECORD
