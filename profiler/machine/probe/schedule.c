#include "profiler/machine/probe/schedule.h"

#include "kernels/base/numbers.h"

#include <math.h>

enum { MEMORY_SET_BYTES_MIN = 256 << 20, CURVE_FIRST_BYTES = 8 << 10 };

double schedule_capacity_bytes(const struct machine *machine, int level, int threads)
{
    const struct memory_level *cache = &machine->levels[level];
    return (double)cache->size_bytes * fmin(threads, ceil((double)machine->cpus / cache->sharing_cpus));
}

static double wanted_bytes(const struct machine *machine, int level, int threads)
{
    double inner = level > 0 ? schedule_capacity_bytes(machine, level - 1, threads) : 0;
    if (level == machine->level_count - 1)
        return fmax(4 * inner, MEMORY_SET_BYTES_MIN);
    double own = schedule_capacity_bytes(machine, level, threads);
    if (level == 0)
        return own / 2;
    /* A cache not much larger than the one before holds that one's victims, so their sizes add up. A virtual
     * machine has far less of the last level than it reports, hence the upper bound. */
    return fmin(own < 4 * inner ? inner + own / 2 : own / 2, 8 * inner);
}

int64_t schedule_working_set_bytes(const struct machine *machine, int level, int threads, int64_t most_bytes)
{
    return min64((int64_t)wanted_bytes(machine, level, threads), most_bytes);
}

void schedule_curves(struct curves *curves, int threads, int cores, int64_t largest_bytes)
{
    *curves = (struct curves){0};
    for (int team = 1; team <= threads; team++)
        if (team == threads ||
            (curves->team_count < TEAM_POINTS_MAX - 1 && (team == cores || !(team & (team - 1)))))
            curves->by_threads[curves->team_count++].threads = team;
    for (int point = 0; point < SIZE_POINTS_MAX; point++) {
        int64_t bytes = (int64_t)CURVE_FIRST_BYTES / 2 * (2 + point % 2) << point / 2;
        if (bytes <= largest_bytes)
            curves->by_working_set[curves->size_count++].working_set_bytes = bytes;
    }
}
