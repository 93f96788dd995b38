#include "profiler/core/measure/quantile.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

double quantile_of(double *values, int count, double share)
{
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, compare);
    double position = share * (count - 1);
    int below = (int)position;
    return position > below ? values[below] + (position - below) * (values[below + 1] - values[below])
                            : values[below];
}
