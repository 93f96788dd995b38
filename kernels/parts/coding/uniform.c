#include "kernels/parts/coding/uniform.h"

#include "kernels/parts/coding/value_set.h"

#include <float.h>
#include <math.h>

enum { BLOCK_ENTRIES = 256 };

/* In blocks without a branch, so that doubles are compared several at a time. */
static bool entries_equal(const struct csr *a, int64_t first, int64_t end, double value)
{
    for (; a->values && a->value_type == VALUE_F64 && first + BLOCK_ENTRIES <= end; first += BLOCK_ENTRIES) {
        const double *values = (const double *)a->values + first;
        double others = 0;
#pragma omp simd reduction(+ : others)
        for (int i = 0; i < BLOCK_ENTRIES; i++)
            others += values[i] != value ? 1 : 0;
        if (others != 0)
            return false;
    }
    for (int64_t entry = first; entry < end; entry++)
        if (csr_value(a, entry) != value)
            return false;
    return isfinite(value);
}

static bool equal_to_first(void *context, int64_t first_row, int64_t end_row)
{
    const struct csr a = *(const struct csr *)context;
    return entries_equal(&a, csr_start(&a, first_row), csr_start(&a, end_row), csr_value(&a, 0));
}

bool values_are_equal(const struct csr *a, int threads)
{
    return !a->values || a->nnz == 0 || csr_scan(a, threads, equal_to_first, (void *)a);
}

static bool equal_within_rows(void *context, int64_t first_row, int64_t end_row)
{
    const struct csr a = *(const struct csr *)context;
    for (int64_t row = first_row; row < end_row; row++) {
        int64_t first = csr_start(&a, row);
        int64_t end = csr_start(&a, row + 1);
        if (first < end && !entries_equal(&a, first, end, csr_value(&a, first)))
            return false;
    }
    return true;
}

bool rows_are_constant(const struct csr *a, int threads)
{
    return csr_scan(a, threads, equal_within_rows, (void *)a);
}

struct column_search {
    const struct csr *a;
    _Atomic uint64_t *keys;
};

static bool equal_within_columns(void *context, int64_t first_row, int64_t end_row)
{
    const struct column_search *search = context;
    const struct csr a = *search->a;
    for (int64_t entry = csr_start(&a, first_row), end = csr_start(&a, end_row); entry < end; entry++) {
        double value = csr_value(&a, entry);
        _Atomic uint64_t *key = &search->keys[csr_col(&a, entry)];
        uint64_t found = atomic_load_explicit(key, memory_order_relaxed);
        if (found == 0 && !isfinite(value))
            return false;
        if (found == 0 && atomic_compare_exchange_strong(key, &found, value_key(value)))
            continue;
        if (found != value_key(value))
            return false;
    }
    return true;
}

bool columns_are_constant(const struct csr *a, int threads, _Atomic uint64_t *keys)
{
    return csr_scan(a, threads, equal_within_columns, &(struct column_search){a, keys});
}

bool entries_fit_single(const struct csr *a, int64_t first, int64_t end)
{
    const struct csr matrix = *a;
    for (int64_t entry = first; entry < end; entry++) {
        double value = csr_value(&matrix, entry);
        double size = fabs(value);
        if (size != 0 && !isinf(size) && !(size >= FLT_MIN && size <= FLT_MAX && (float)value == value))
            return false;
    }
    return true;
}

static bool rows_fit_single(void *context, int64_t first_row, int64_t end_row)
{
    return entries_fit_single(context, csr_start(context, first_row), csr_start(context, end_row));
}

bool values_fit_single(const struct csr *a, int threads)
{
    return a->value_type == VALUE_F64 && csr_scan(a, threads, rows_fit_single, (void *)a);
}
