#include "results/parity.h"

#include "results/members.h"

#define RECORD jb_parity_flag_record
static const jb_shape flag_shape = JB_STRUCT_SHAPE(
    RECORD, JB_REQUIRED(RECORD, name, jb_shape_string), STRING(nvrtc), STRING(nvcc));
#undef RECORD

#define RECORD jb_parity_record
const jb_shape jb_parity_record_shape = JB_STRUCT_SHAPE(
    RECORD, STRING(verdict), STRING(against), STRING(code), STRING(cause), STRING(outputs),
    REAL(ratio), REAL(low), REAL(high), REAL(band), PART(nvcc_build, jb_build_record_shape),
    STRINGS(reasons), STRINGS(notes), JB_MANY(RECORD, flags, flag_shape), STRINGS(cause_flags),
    STRINGS(add_to_nvrtc), STRINGS(add_to_nvcc), STRING(fix), COUNT(differing_values),
    REAL(max_ulp), REAL(nvcc_median_us), REAL(jit_ms), REAL(jit_launches), STRING(diff));
#undef RECORD
