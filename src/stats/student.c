#include "stats/student.h"

#include <math.h>

// P(|T| < t) with t = sqrt(degrees) tan(angle). For whole degrees it is a finite series in
// cos(angle), with one form for even degrees and one for odd.
static double central_probability(double angle, size_t degrees)
{
    double cosine = cos(angle), term = degrees % 2 ? cosine : 1, sum = 0;
    for (size_t power = degrees % 2; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return degrees % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double jb_student_critical(double alpha, size_t degrees)
{
    // Every comparison of one look asks the same question.
    static _Thread_local struct {
        double alpha, critical;
        size_t degrees;
    } last;
    if (last.alpha == alpha && last.degrees == degrees)
        return last.critical;

    double low = 0, high = M_PI_2;
    for (int halving = 0; halving < 52; halving++) {
        double middle = (low + high) / 2;
        *(central_probability(middle, degrees) < 1 - alpha ? &low : &high) = middle;
    }
    last.alpha = alpha;
    last.degrees = degrees;
    last.critical = sqrt((double)degrees) * tan(high);
    return last.critical;
}
