// Student's t distribution.
#pragma once

#include <stddef.h>

// The t that |T| exceeds with probability `alpha`, for at least one degree of freedom.
double jb_student_critical(double alpha, size_t degrees);
