/* Seeded random numbers, so that one dataset always gives one model. */
#ifndef SPMV_PROFILER_LEARN_DICE_H
#define SPMV_PROFILER_LEARN_DICE_H

#include "profiler/matrices/generate/random.h"

/* From 0 to limit - 1. */
static inline int dice_below(uint64_t *seed, int limit)
{
    return (int)((random_bits(seed) >> 32) * (uint64_t)limit >> 32);
}

/* Moves a random one of items[place] to items[count - 1] to `place`, and returns it. */
static inline int dice_deal(uint64_t *seed, int *items, int place, int count)
{
    int other = place + dice_below(seed, count - place);
    int item = items[other];
    items[other] = items[place];
    return items[place] = item;
}

#endif
