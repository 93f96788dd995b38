#include "kernels/parts/coding/value_set.h"

#include <math.h>

struct collection {
    struct value_set *set;
    const struct csr *a;
    int64_t limit;
};

/* Returns whether the key is new. */
static bool insert(const struct value_set *set, uint64_t key)
{
    for (uint64_t place = scramble(key) & set->mask;; place = (place + 1) & set->mask) {
        uint64_t found = atomic_load_explicit(&set->keys[place], memory_order_relaxed);
        if (found == 0 && atomic_compare_exchange_strong(&set->keys[place], &found, key))
            return true;
        if (found == key)
            return false;
    }
}

bool value_set_add(struct value_set *set, const struct csr *a, int64_t first, int64_t end, int64_t limit)
{
    const struct csr matrix = *a;
    const struct value_set table = {.keys = set->keys, .mask = set->mask};
    uint64_t previous = 0;
    for (int64_t entry = first; entry < end; entry++) {
        double value = csr_value(&matrix, entry);
        if (!isfinite(value))
            return false;
        if (value_key(value) == previous)
            continue;
        previous = value_key(value);
        if (insert(&table, previous) && ++set->count > limit)
            return false;
    }
    return true;
}

static bool collect_rows(void *context, int64_t first_row, int64_t end_row)
{
    const struct collection *job = context;
    return value_set_add(job->set, job->a, csr_start(job->a, first_row), csr_start(job->a, end_row),
                         job->limit);
}

bool value_set_collect(struct value_set *set, const struct csr *a, int64_t limit, int threads,
                       struct arena *arena)
{
    /* Each thread may add one value past the limit. Small tables are kept sparse, since they are cheap. */
    int64_t most = min64(limit + threads, a->nnz);
    int64_t places = 1024;
    while (2 * places < 3 * most)
        places *= 2;
    *set = (struct value_set){.keys = arena_alloc(arena, places, sizeof *set->keys), .mask = places - 1};
    if (!set->keys)
        return false;
    if (!csr_scan(a, threads, collect_rows, &(struct collection){set, a, limit}))
        set->count = limit + 1;
    return true;
}
