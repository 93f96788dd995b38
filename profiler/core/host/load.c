#include "profiler/core/host/load.h"

#include "profiler/core/host/system_file.h"
#include "profiler/core/measure/timing.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* The node counts as busy when others use this share of its CPUs, and no fewer than this many. */
static const double busy_share = 0.1;
static const double busy_cpus_min = 0.25;

/* Later columns count guests' time again. */
struct cpu_ticks cpu_ticks_parse(char *columns)
{
    enum { USER, NICE, SYSTEM, IDLE, IO_WAIT, INTERRUPT, SOFT_INTERRUPT, STOLEN, COLUMN_COUNT };
    struct cpu_ticks ticks = {0};
    for (int column = USER; column < COLUMN_COUNT; column++)
        *(column == IDLE || column == IO_WAIT ? &ticks.idle : &ticks.busy) += strtoull(columns, &columns, 10);
    return ticks;
}

/* CPU time that other processes, and other guests of the hypervisor, have had since boot. */
static double others_cpu_seconds(void)
{
    char line[256];
    if (!system_file_read("/proc", "stat", line, sizeof line))
        return 0;
    double ticks = (double)cpu_ticks_parse(line + sizeof "cpu").busy;
    return ticks / sysconf(_SC_CLK_TCK) - (double)clock() / CLOCKS_PER_SEC;
}

struct load_mark load_mark(void)
{
    return (struct load_mark){clock_seconds(), others_cpu_seconds()};
}

bool load_was_busy(struct load_mark since, int cpus)
{
    struct load_mark now = load_mark();
    double tick_noise_seconds = (1 + sqrt(cpus)) / (double)sysconf(_SC_CLK_TCK);
    return now.others_cpu_seconds - since.others_cpu_seconds >
           tick_noise_seconds + fmax(busy_cpus_min, busy_share * cpus) * (now.seconds - since.seconds);
}
