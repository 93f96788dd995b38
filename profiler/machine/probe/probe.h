/* Measures this host. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_PROBE_H
#define SPMV_PROFILER_MACHINE_PROBE_PROBE_H

#include "profiler/machine/twin/twin.h"

enum { PROBE_BUDGET_SECONDS_DEFAULT = 20, PROBE_BUDGET_SECONDS_MAX = 600 };

struct probe_plan {
    /* For the full probe, which adds the curves. 0 asks for the quick one, which takes about a second. */
    double budget_seconds;
    /* Hears, between measurements, what comes next and how much is done. False stops the probe. May be NULL.
     */
    bool (*tell)(void *context, const char *phase, double progress, struct error *error);
    void *context;
};

/* Uses every CPU that the process may, and leaves OpenMP's threads pinned. Refuses a topology that is not
 * this system's. Free the twin even after a failure. */
bool probe_run(const struct topology *topology, const struct probe_plan *plan, struct twin *twin,
               struct error *error);

#endif
