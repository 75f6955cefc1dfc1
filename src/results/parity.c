#include "results/parity.h"

#include "results/members.h"

#define RECORD jb_parity_record
const jb_shape jb_parity_record_shape = JB_STRUCT_SHAPE(
    RECORD, STRING(verdict), STRING(against), STRING(code), STRING(cause), STRING(outputs),
    REAL(ratio), REAL(low), REAL(high), PART(nvcc_build, jb_build_record_shape));
#undef RECORD
