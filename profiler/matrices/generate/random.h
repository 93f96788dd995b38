/* Random numbers from a scrambled counter. Each row has a stream of its own, so threads change nothing. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_RANDOM_H
#define SPMV_PROFILER_MATRICES_GENERATE_RANDOM_H

#include "kernels/base/numbers.h"

#include <math.h>
#include <stdbool.h>

#define RANDOM_STEP UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t random_bits(uint64_t *stream)
{
    return scramble(*stream += RANDOM_STEP);
}

/* An independent stream for each key, and so also a hash of it. */
static inline uint64_t random_stream(uint64_t seed, uint64_t key)
{
    return scramble(seed + (key + 1) * UINT64_C(0xd1342543de82ef95));
}

/* The same for (a, b) as for (b, a). Both are below 2^32. */
static inline uint64_t random_pair(uint64_t seed, int64_t a, int64_t b)
{
    return random_stream(seed, (uint64_t)min64(a, b) << 32 | (uint64_t)max64(a, b));
}

/* In [0, 1). */
static inline double unit_of(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

static inline double random_unit(uint64_t *stream)
{
    return unit_of(random_bits(stream));
}

static inline bool random_chance(uint64_t *stream, double probability)
{
    return random_unit(stream) < probability;
}

/* From 0 to limit - 1. */
static inline int64_t random_below(uint64_t *stream, int64_t limit)
{
    return (int64_t)(random_unit(stream) * (double)limit);
}

/* Moves a random one of items[place] to items[count - 1] to `place`, and returns it. */
static inline int random_deal(uint64_t *stream, int *items, int place, int count)
{
    int64_t other = place + random_below(stream, count - place);
    int item = items[other];
    items[other] = items[place];
    return items[place] = item;
}

/* Up or down, so that the mean is `number`, which is not negative. */
static inline int64_t random_round(uint64_t *stream, double number)
{
    return (int64_t)(number + random_unit(stream));
}

/* By Box and Muller's method. */
static inline double random_normal(uint64_t *stream)
{
    double radius = sqrt(-2 * log(1 - random_unit(stream)));
    return radius * cos(2 * M_PI * random_unit(stream));
}

/* The deviation of the logarithm of a log-normal number with this coefficient of variation. */
static inline double lognormal_sigma(double variation)
{
    return sqrt(log1p(variation * variation));
}

/* With a mean of one. */
static inline double random_lognormal(uint64_t *stream, double sigma)
{
    return sigma > 0 ? exp(sigma * (random_normal(stream) - sigma / 2)) : 1;
}

/* Poisson's distribution: exact for small means, and by its normal limit for the rest. */
static inline int64_t random_poisson(uint64_t *stream, double mean)
{
    if (mean > 30)
        return max64(0, llround(mean + sqrt(mean) * random_normal(stream)));
    int64_t count = 0;
    double term = exp(-mean), left = random_unit(stream);
    while (left >= term && term > 0) {
        left -= term;
        term *= mean / (double)++count;
    }
    return count;
}

/* Picks `wanted` different places out of `left`, in ascending order. */
struct picker {
    uint64_t stream;
    int64_t wanted, left, next;
};

/* Inverts the distribution of the places to skip: term by term where picks are dense, and elsewhere by its
 * continuous limit, the least of as many uniform numbers as are still wanted. */
static inline int64_t picker_skip(struct picker *picker)
{
    double lot = 1 - random_unit(&picker->stream), wanted = (double)picker->wanted,
           left = (double)picker->left;
    if (left > 16 * wanted)
        return min64(picker->left - picker->wanted,
                     (int64_t)((left - (wanted - 1) / 2) * (1 - pow(lot, 1 / wanted))));
    int64_t skip = 0;
    double further = 1 - wanted / left;
    while (further >= lot)
        further *= 1 - wanted / (left - (double)++skip);
    return skip;
}

static inline int64_t picker_next(struct picker *picker)
{
    int64_t step = 1 + picker_skip(picker);
    picker->wanted--;
    picker->left -= step;
    picker->next += step;
    return picker->next - 1;
}

#endif
