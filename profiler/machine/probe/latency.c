#include "kernels/base/numbers.h"
#include "profiler/core/measure/timing.h"
#include "profiler/machine/probe/speeds.h"

#include <math.h>
#include <stdlib.h>

enum { ROUND_ADDITIONS = 1 << 20, ROUND_LOADS = 1 << 15 };

double latency_of_addition(double seconds)
{
    /* The empty statements hide the sum from the compiler, and make the step a register: some processors
     * add a constant in no time at all. */
    uint64_t sum = 0, step = 1;
    __asm__ volatile("" : "+r"(step));
    double best = INFINITY, now = clock_seconds(), end = now + seconds;
    do {
        double start = now;
#pragma GCC unroll 16
        for (int i = 0; i < ROUND_ADDITIONS; i++) {
            sum += step;
            __asm__ volatile("" : "+r"(sum));
        }
        now = clock_seconds();
        best = fmin(best, now - start);
    } while (now < end);
    return best / ROUND_ADDITIONS;
}

struct line {
    const struct line *volatile next;
    char unused[LINE_BYTES - sizeof(void *)];
};

/* Modulo a power of two, i -> a i + c visits every number in one cycle when a = 1 mod 4 and c is odd (the
 * Hull-Dobell theorem), and still does so for those below `count` if it steps over the others. Unlike a
 * shuffle, it can be written in one pass from front to back. */
static void link_lines(struct line *lines, uint64_t count)
{
    uint64_t period = 1;
    while (period < count)
        period *= 2;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t next = i;
        do
            next = (next * UINT64_C(0x9e3779b97f4a7c15) + 12345) & (period - 1);
        while (next >= count);
        lines[i].next = &lines[next];
    }
}

static double chase(const struct line *line, double seconds)
{
    double best = INFINITY, now = clock_seconds(), end = now + seconds;
    do {
        double start = now;
        for (int i = 0; i < ROUND_LOADS; i++)
            line = line->next;
        now = clock_seconds();
        best = fmin(best, now - start);
    } while (now < end);
    return best / ROUND_LOADS;
}

bool latency_of_load(int64_t working_set_bytes, int threads, double seconds, double *latency_seconds,
                     struct error *error)
{
    uint64_t count = (uint64_t)max64(1, working_set_bytes / threads / LINE_BYTES);
    struct line *lines = pages_allocate(count * threads * LINE_BYTES, error);
    if (!lines)
        return false;
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int part = 0; part < threads; part++)
        link_lines(lines + part * count, count);
    double sum = 0;
#pragma omp parallel for num_threads(threads) schedule(static) reduction(+ : sum)
    for (int part = 0; part < threads; part++)
        sum += chase(lines + part * count, seconds);
    free(lines);
    *latency_seconds = sum / threads;
    return true;
}
