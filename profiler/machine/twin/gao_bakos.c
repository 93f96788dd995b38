#include "profiler/machine/twin/gao_bakos.h"

double gao_bakos_intensity(double rows, double entries_per_row)
{
    double n = entries_per_row;
    return (9 * rows * n + 8 * rows + 2) / (12 * (2 * rows * n + n + 2 * rows + 1));
}

struct quantity gao_bakos_peak(const struct twin *twin, double rows, double entries_per_row)
{
    struct quantity bandwidth = twin_bandwidth(twin, twin->machine.level_count - 1, twin->machine.cpus);
    return quantity_of(bandwidth.value * gao_bakos_intensity(rows, entries_per_row), BASIS_ESTIMATED);
}
