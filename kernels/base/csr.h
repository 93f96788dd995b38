/* A read-only view of a matrix in compressed sparse rows, whatever its index width, base and precision. */
#ifndef SPMV_KERNELS_BASE_CSR_H
#define SPMV_KERNELS_BASE_CSR_H

#include "kernels/base/error.h"
#include "kernels/base/value.h"

/* So that sizes in bytes cannot overflow. */
#define SIDE_MAX (INT64_C(1) << 56)

struct csr {
    int64_t rows, cols, nnz;
    const void *row_ptr;
    const void *col_idx;
    const void *values; /* NULL: every entry is one */
    bool wide_ptr;      /* row_ptr holds int64_t, not int32_t */
    bool wide_col;      /* likewise col_idx; implies wide_ptr */
    bool known_sorted;  /* a scan has found that the columns of each row strictly increase */
    int base;
    enum value_type value_type;
    const uint32_t *origins; /* in a copy that traces them: the entry that each came from, plus one */
};

TIGHT int64_t index_get(const void *array, bool wide, int64_t position)
{
    return wide ? ((const int64_t *)array)[position] : ((const int32_t *)array)[position];
}

static inline void index_set(void *array, bool wide, int64_t position, int64_t index)
{
    if (wide)
        ((int64_t *)array)[position] = index;
    else
        ((uint32_t *)array)[position] = (uint32_t)index;
}

/* The accessors count from zero, whatever the base. csr_start(a, a->rows) is a->nnz. */
TIGHT int64_t csr_start(const struct csr *a, int64_t row)
{
    return index_get(a->row_ptr, a->wide_ptr, row) - a->base;
}

static inline int64_t csr_length(const struct csr *a, int64_t row)
{
    return csr_start(a, row + 1) - csr_start(a, row);
}

TIGHT int64_t csr_col(const struct csr *a, int64_t entry)
{
    return index_get(a->col_idx, a->wide_col, entry) - a->base;
}

/* Which entry of the matrix that a kernel was created for this is, plus one. */
static inline uint32_t csr_origin(const struct csr *a, int64_t entry)
{
    return a->origins ? a->origins[entry] : (uint32_t)entry + 1;
}

static inline double csr_value(const struct csr *a, int64_t entry)
{
    return a->values ? value_get(a->values, a->value_type, entry) : 1.0;
}

/* The first of the entries [first, end), which are sorted, whose column is `col` or beyond. */
static inline int64_t csr_lower_bound(const struct csr *a, int64_t first, int64_t end, int64_t col)
{
    while (first < end) {
        int64_t middle = first + (end - first) / 2;
        if (csr_col(a, middle) < col)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* What messages call the parts of a matrix. */
struct csr_words {
    const char *row, *column, *row_ptr, *col_idx;
};

/* Checks the shape, row pointers and columns, naming the first bad row, and sets a->nnz. */
bool csr_validate_as(struct csr *a, const struct csr_words *words, int threads, struct error *error);

/* The first row of part `part` of `parts`, when a row weighs as much as its entries plus `row_weight`. */
int64_t csr_split(const struct csr *a, int64_t part, int64_t parts, int row_weight);

/* Calls scan(context, first_row, end_row) over all rows, in parallel ranges of about equal work, until one
 * call returns false. Returns whether none did. */
bool csr_scan(const struct csr *a, int threads,
              bool (*scan)(void *context, int64_t first_row, int64_t end_row), void *context);

#endif
