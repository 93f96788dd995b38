/* The distinct values of a matrix, in a hash table that threads fill together. */
#ifndef SPMV_KERNELS_PARTS_CODING_VALUE_SET_H
#define SPMV_KERNELS_PARTS_CODING_VALUE_SET_H

#include "kernels/base/arena.h"
#include "kernels/base/csr.h"
#include "kernels/base/numbers.h"

#include <string.h>

struct value_set {
    _Atomic uint64_t *keys; /* 0 is an empty place */
    uint64_t mask;          /* places, less one */
    _Atomic int64_t count;  /* more than the limit if there are too many, or one is not finite */
};

/* The complement of the bits, so that the empty key is a NaN. */
static inline uint64_t value_key(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return ~bits;
}

static inline double key_value(uint64_t key)
{
    double value = 0;
    key = ~key;
    memcpy(&value, &key, sizeof value);
    return value;
}

/* The place of a value that is in the set. */
static inline uint64_t value_set_find(const struct value_set *set, double value)
{
    uint64_t key = value_key(value);
    uint64_t place = scramble(key) & set->mask;
    while (atomic_load_explicit(&set->keys[place], memory_order_relaxed) != key)
        place = (place + 1) & set->mask;
    return place;
}

/* Adds the values of some entries. Returns false once the count passes `limit`, or one is not finite. */
bool value_set_add(struct value_set *set, const struct csr *a, int64_t first, int64_t end, int64_t limit);

/* Stops soon after the count passes `limit`. Fails only for lack of memory. */
bool value_set_collect(struct value_set *set, const struct csr *a, int64_t limit, int threads,
                       struct arena *arena);

#endif
