#include "job/order.h"

static const jb_shape operation_shape = JB_PLAIN_SHAPE(jb_probe_operation);
static const jb_shape position_shape = JB_PLAIN_SHAPE(size_t);

const jb_shape jb_probe_order_shape =
    JB_STRUCT_SHAPE(jb_probe_order, JB_ONE(jb_probe_order, kernels, jb_shape_bytes),
                    JB_MANY(jb_probe_order, operations, operation_shape),
                    JB_MANY(jb_probe_order, samples, position_shape));
