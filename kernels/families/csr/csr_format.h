/* The csr family multiplies from the caller's arrays. It adds at most a stream of column differences, and a
 * note of which rows each task takes. */
#ifndef SPMV_KERNELS_FAMILIES_CSR_CSR_FORMAT_H
#define SPMV_KERNELS_FAMILIES_CSR_CSR_FORMAT_H

#include "kernels/catalog/family.h"

enum { CSR_METHOD };

enum method { METHOD_NONE, METHOD_PLAIN, METHOD_UNROLLED, METHOD_VECTOR, METHOD_FISSION, METHOD_COUNT };

/* The textbook loop, split among threads by entries. */
extern const struct variant csr_plain;

/* METHOD_NONE for a variant of another family. */
static inline enum method csr_method(const struct variant *variant)
{
    return variant->family == csr_plain.family ? variant->own[CSR_METHOD] : METHOD_NONE;
}

/* Rows to a task under the static and dynamic schedules. */
enum { CSR_TASK_ROWS = 512 };

/* In first_cols, for a row with a difference that does not fit: it is read through col_idx. */
enum { ROW_NOT_CODED = -1 };

struct csr_format {
    struct csr a;
    struct variant variant;
    int64_t parts;
    int64_t *first_rows; /* of each part, and then the end; NULL for tasks of CSR_TASK_ROWS */

    /* Delta coding: each entry's column less the one before it, which is 0 for a row's first. */
    int32_t *first_cols;
    void *deltas;

    /* SCHEDULE_SPLIT: the long rows in ascending order. Part p leaves its share of long row r in
     * partial_sums[p * long_row_count + r]. */
    int64_t *long_rows;
    int64_t long_row_count;

    /* SCHEDULE_MERGE: the entry at which each part starts, perhaps within its first row. It leaves the sum of
     * the row that it does not finish in partial_sums[p]. */
    int64_t *first_entries;

    void *partial_sums;
};

DECLARE_COMPLEX_TASK(csr_task);
DECLARE_COMPLEX_TASK(csr_combine); /* the second phase of the split and merge schedules */

bool csr_format_convert(struct conversion *conversion);

#endif
