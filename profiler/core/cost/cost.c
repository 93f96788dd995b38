#include "profiler/core/cost/cost.h"

#include "kernels/base/arena.h"

#include <math.h>

static const double misprediction_cycles = 36;
/* A predictor that sees the same matrix again and again learns about this many loop exits. */
static const double learnt_branches = 22000;
/* Independent misses that a core keeps in flight: to the second cache, to the others, and to main memory. */
static const double overlapped_misses[] = {16, 22, 8};
/* Times that overlap add up like the sides of a triangle would with this in place of 2. */
static const double overlap_power = 1.7;
/* Of the memory bandwidth, what the hardware prefetchers reach on their own. */
static const double unprefetched_share = 0.65;
static const double fork_and_join_seconds = 1.0e-6;
static const double barrier_seconds = 1.0e-6;
static const double fresh_bytes_per_second = 10e9;

static double clamp_share(double share)
{
    return fmin(1, fmax(0, share));
}

double cost_capacity_bytes(const struct machine *machine, int level, int threads, int ranks)
{
    const struct memory_level *cache = &machine->levels[level];
    double instances = fmax(1, (double)machine->cpus / cache->sharing_cpus);
    return (double)cache->size_bytes * fmin(threads, instances / ranks);
}

/* Each level serves the share of the bytes that the one before cannot hold. */
static double stream_seconds(const struct work *work, const struct machine *machine, int threads, int ranks)
{
    double bytes = work->matrix_bytes + work->vector_bytes;
    double seconds = 0;
    double reaching = 1;
    for (int level = 0; level < machine->level_count; level++) {
        const struct memory_level *memory = &machine->levels[level];
        double overflow = bytes / cost_capacity_bytes(machine, level, threads, ranks);
        double passing =
            level + 1 < machine->level_count ? fmin(reaching, clamp_share((overflow - 0.3) / 0.9)) : 0;
        double bandwidth =
            fmin(threads * memory->thread_bytes_per_second, memory->total_bytes_per_second / ranks);
        if (level + 1 == machine->level_count && !work->prefetches)
            bandwidth *= unprefetched_share;
        seconds += bytes * (reaching - passing) / bandwidth;
        reaching = passing;
    }
    return seconds;
}

/* Interpolates between the sizes that the work is given for. */
static double misses_in(const struct work *work, double cache_bytes)
{
    double position = fmax(0, log2(cache_bytes / MISS_FIRST_BYTES) / MISS_SIZE_STEP_BITS);
    if (position >= MISS_SIZES - 1)
        return work->x_misses[MISS_SIZES - 1] * fmax(0, 1 - cache_bytes / work->vector_bytes);
    int below = (int)position;
    return work->x_misses[below] + (position - below) * (work->x_misses[below + 1] - work->x_misses[below]);
}

/* Summed over all threads. The matrix, streaming through, leaves x most of an inner cache, but
 * little of the last, which all threads stream through. */
static double miss_seconds(const struct work *work, const struct machine *machine)
{
    double seconds = 0;
    for (int level = 0; level + 1 < machine->level_count; level++) {
        bool is_last = level + 2 == machine->level_count;
        double cache_bytes = (is_last ? 0.3 : 0.8) * (double)machine->levels[level].size_bytes;
        double staging = work->staged_elements * clamp_share(1 - 4 * cache_bytes / work->vector_bytes);
        double overlapped = overlapped_misses[is_last ? 2 : level > 0];
        double delay = machine->levels[level + 1].latency_seconds - machine->levels[level].latency_seconds;
        seconds += (misses_in(work, cache_bytes) + 0.75 * staging) * fmax(0, delay) / overlapped;
    }
    return seconds;
}

struct cost cost_of(const struct work *work, const struct machine *machine, int threads, int ranks)
{
    int running = threads < machine->cpus ? threads : machine->cpus;
    double passes = fmax(1, work->passes);
    double unlearnt = work->uneven_branches / (work->uneven_branches + learnt_branches * running);
    double slowest_share = fmax(1.0 / running, work->serial_share);
    struct cost cost = {
        .stream_seconds = passes * stream_seconds(work, machine, running, ranks),
        .compute_seconds = passes * slowest_share * work->cycles * machine->cycle_seconds,
        .branch_seconds = passes * slowest_share * misprediction_cycles * unlearnt * work->uneven_branches *
                          machine->cycle_seconds,
        .miss_seconds = passes * slowest_share * miss_seconds(work, machine),
        .team_seconds = passes * log2(threads) * (fork_and_join_seconds + work->barriers * barrier_seconds) *
                        threads / running,
        .imbalance = slowest_share * running,
        .setup_seconds =
            (work->setup_cycles * machine->cycle_seconds + work->held_bytes / fresh_bytes_per_second) /
            running,
    };
    /* The core and the stream overlap, but not perfectly. */
    double core = cost.compute_seconds + cost.branch_seconds + cost.miss_seconds;
    double stream = cost.stream_seconds;
    cost.seconds = pow(pow(core, overlap_power) + pow(stream, overlap_power), 1 / overlap_power) +
                   cost.team_seconds + passes * 100 * machine->cycle_seconds;
    return cost;
}

enum bottleneck cost_bottleneck(const struct cost *cost)
{
    double core = cost->compute_seconds + cost->branch_seconds + cost->miss_seconds;
    if (cost->stream_seconds > core)
        return BOTTLENECK_BANDWIDTH;
    if (cost->imbalance > 1.3)
        return BOTTLENECK_IMBALANCE;
    if (cost->compute_seconds > fmax(cost->miss_seconds, cost->branch_seconds))
        return BOTTLENECK_COMPUTE;
    return cost->miss_seconds > cost->branch_seconds ? BOTTLENECK_LATENCY : BOTTLENECK_BRANCHES;
}
