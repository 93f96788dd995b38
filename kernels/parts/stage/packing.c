#include "kernels/parts/stage/packing.h"

/* Counting stops here, which also keeps threads from fighting over the counters of the hottest columns. */
enum { HOTTEST_COUNT = 4095 };

struct census {
    const struct csr *a;
    _Atomic uint16_t *counts;
};

static bool count_columns(void *context, int64_t first_row, int64_t end_row)
{
    const struct census *census = context;
    const struct csr a = *census->a;
    for (int64_t entry = csr_start(&a, first_row), end = csr_start(&a, end_row); entry < end; entry++) {
        _Atomic uint16_t *count = &census->counts[csr_col(&a, entry)];
        if (atomic_load_explicit(count, memory_order_relaxed) < HOTTEST_COUNT)
            atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
    }
    return true;
}

/* From 0, for an unused column, to HOTTEST_COUNT. */
static int heat(unsigned count, bool exact)
{
    unsigned capped = count < HOTTEST_COUNT ? count : HOTTEST_COUNT;
    return exact || capped == 0 ? (int)capped : 32 - __builtin_clz(capped);
}

bool packing_compute(struct conversion *conversion, bool exact, struct packing *packing)
{
    const struct csr *a = &conversion->a;
    struct census census = {a, conversion_scratch(conversion, a->cols, sizeof *census.counts)};
    int32_t *next = conversion_scratch(conversion, HOTTEST_COUNT + 1, sizeof *next);
    packing->new_col = conversion_scratch(conversion, a->cols, sizeof *packing->new_col);
    if (!census.counts || !next || !packing->new_col)
        return false;
    csr_scan(a, conversion->team, count_columns, &census);

    for (int64_t col = 0; col < a->cols; col++)
        next[heat(census.counts[col], exact)]++;
    int32_t used = 0;
    for (int level = HOTTEST_COUNT; level > 0; level--) {
        used += next[level];
        next[level] = used - next[level];
    }
    packing->used_cols = used;
    packing->source = conversion_array(conversion, ARRAY_PERMUTATION, used, sizeof *packing->source);
    if (!packing->source)
        return false;
    for (int64_t col = 0; col < a->cols; col++) {
        int level = heat(census.counts[col], exact);
        if (level > 0) {
            packing->new_col[col] = next[level];
            packing->source[next[level]++] = (int32_t)col;
        }
    }
    return true;
}
