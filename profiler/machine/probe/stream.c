#include "profiler/core/measure/timing.h"
#include "profiler/machine/probe/speeds.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDS_MIN = 3 };

#define FACTOR 3.0

/* Every processor has registers of this width. A wider type would go through the stack. */
typedef double pair __attribute__((vector_size(16)));

struct part {
    pair *a, *b, *c;
    int64_t count;
};

static struct part part_of(pair *pairs, int64_t count, int index)
{
    pair *a = pairs + 3 * count * index;
    return (struct part){a, a + count, a + 2 * count, count};
}

/* The barrier keeps the copy from becoming memcpy, whose stores would bypass the cache. */
static void run_kernel(enum stream_kernel kernel, struct part part)
{
    pair *a = part.a, *b = part.b, *c = part.c;
    if (kernel == STREAM_COPY)
#pragma GCC unroll 4
        for (int64_t i = 0; i < part.count; i++) {
            c[i] = a[i];
            __asm__ volatile("" ::: "memory");
        }
    else if (kernel == STREAM_SCALE)
#pragma GCC unroll 4
        for (int64_t i = 0; i < part.count; i++)
            b[i] = FACTOR * c[i];
    else if (kernel == STREAM_ADD)
#pragma GCC unroll 4
        for (int64_t i = 0; i < part.count; i++)
            c[i] = a[i] + b[i];
    else
#pragma GCC unroll 4
        for (int64_t i = 0; i < part.count; i++)
            a[i] = b[i] + FACTOR * c[i];
}

static double best_seconds(enum stream_kernel kernel, pair *pairs, int64_t count, int threads, double seconds)
{
    double best = INFINITY, now = clock_seconds(), end = now + seconds;
    for (int round = 0; round < ROUNDS_MIN || now < end; round++) {
        double start = now;
#pragma omp parallel for num_threads(threads) schedule(static)
        for (int part = 0; part < threads; part++)
            run_kernel(kernel, part_of(pairs, count, part));
        now = clock_seconds();
        best = fmin(best, now - start);
    }
    return best;
}

/* From a = 1 the kernels give c = 1, b = 3, c = 4 and a = 15, however often each is repeated. */
static bool is_right(struct part part)
{
    for (int64_t i = 0; i < part.count; i++)
        if (part.a[i][i % 2] != FACTOR + FACTOR * (1 + FACTOR))
            return false;
    return true;
}

bool stream_measure(int64_t array_bytes, int threads, double seconds,
                    double bytes_per_second[STREAM_KERNEL_COUNT], struct error *error)
{
    static const int arrays_touched[STREAM_KERNEL_COUNT] = {2, 2, 3, 3};
    /* The extra lines keep the three arrays out of each other's cache sets. */
    int64_t count = (array_bytes / threads / LINE_BYTES + 17) * (int64_t)(LINE_BYTES / sizeof(pair));
    pair *pairs = pages_allocate(3 * count * threads * sizeof(pair), error);
    if (!pairs)
        return false;
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int part = 0; part < threads; part++)
        for (int64_t i = 0; i < 3 * count; i++)
            pairs[3 * count * part + i] = (pair){0} + 1;
    for (int kernel = 0; kernel < STREAM_KERNEL_COUNT; kernel++)
        bytes_per_second[kernel] = (double)(arrays_touched[kernel] * count * threads * sizeof(pair)) /
                                   best_seconds(kernel, pairs, count, threads, seconds);
    bool right = true;
#pragma omp parallel for num_threads(threads) schedule(static) reduction(&& : right)
    for (int part = 0; part < threads; part++)
        right = is_right(part_of(pairs, count, part)) && right;
    free(pairs);
    return right || FAIL(error, ERROR_SYSTEM, "STREAM's arrays hold wrong values");
}
