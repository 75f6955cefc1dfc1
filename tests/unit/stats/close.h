// cmocka 1.1 compares only floats.
#pragma once

#include <math.h>

#include "unit.h"

#define assert_close(got, wanted)                                                                  \
    do {                                                                                           \
        if (!(fabs((got) - (wanted)) <= 1e-9 * fabs(wanted)))                                      \
            fail_msg("got %.15g, wanted %.15g", (double)(got), (double)(wanted));                  \
    } while (0)
