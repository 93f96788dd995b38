#include "kernels/base/csr.h"

#include "kernels/base/team.h"

#include <inttypes.h>

/* These use index_get, since subtracting the base from an unchecked index could overflow. */
static bool check_row_pointers(const struct csr *a, const struct csr_words *words, struct error *error)
{
    int64_t previous = index_get(a->row_ptr, a->wide_ptr, 0);
    if (previous != a->base)
        return FAIL(error, ERROR_MATRIX, "%s %d starts at %" PRId64 ", but %s must start at the base, %d",
                    words->row, a->base, previous, words->row_ptr, a->base);
    for (int64_t row = 0; row < a->rows; row++) {
        int64_t next = index_get(a->row_ptr, a->wide_ptr, row + 1);
        if (next < previous)
            return FAIL(error, ERROR_MATRIX, "%s %" PRId64 ": %s decreases from %" PRId64 " to %" PRId64,
                        words->row, row + a->base, words->row_ptr, previous, next);
        previous = next;
    }
    return true;
}

static bool columns_in_range(void *context, int64_t first_row, int64_t end_row)
{
    const struct csr *a = context;
    int64_t first = csr_start(a, first_row);
    int64_t end = csr_start(a, end_row);
    unsigned outside = 0;
    /* Unsigned, so that one comparison also catches a column below the base. */
    if (a->wide_col) {
        const uint64_t *columns = a->col_idx;
#pragma omp simd reduction(| : outside)
        for (int64_t entry = first; entry < end; entry++)
            outside |= columns[entry] - a->base >= (uint64_t)a->cols;
    } else {
        const uint32_t *columns = a->col_idx;
        uint32_t base = a->base;
        uint32_t reachable = (uint32_t)INT32_MAX + 1 - base;
        uint32_t cols = a->cols < reachable ? a->cols : reachable;
#pragma omp simd reduction(| : outside)
        for (int64_t entry = first; entry < end; entry++)
            outside |= columns[entry] - base >= cols;
    }
    return !outside;
}

static bool name_bad_column(const struct csr *a, const struct csr_words *words, struct error *error)
{
    for (int64_t row = 0; row < a->rows; row++) {
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++) {
            int64_t col = index_get(a->col_idx, a->wide_col, entry);
            if (col < a->base || col - a->base >= a->cols)
                return FAIL(error, ERROR_MATRIX,
                            "%s %" PRId64 ": %s %" PRId64 " is out of range for %" PRId64
                            " %ss counted from %d",
                            words->row, row + a->base, words->column, col, a->cols, words->column, a->base);
        }
    }
    return FAIL(error, ERROR_MATRIX, "%s changed while it was being checked", words->col_idx);
}

bool csr_validate_as(struct csr *a, const struct csr_words *words, int threads, struct error *error)
{
    if (a->rows < 0 || a->cols < 0 || a->rows > SIDE_MAX || a->cols > SIDE_MAX)
        return FAIL(error, ERROR_MATRIX, "a matrix cannot have %" PRId64 " %ss and %" PRId64 " %ss", a->rows,
                    words->row, a->cols, words->column);
    if (!a->row_ptr && a->rows > 0)
        return FAIL(error, ERROR_MATRIX, "%s is NULL", words->row_ptr);
    if (!a->row_ptr) {
        static const int64_t no_rows = 0;
        a->row_ptr = &no_rows;
        a->wide_ptr = true;
        a->base = 0;
    }
    if (!check_row_pointers(a, words, error))
        return false;
    a->nnz = csr_start(a, a->rows);
    if (a->nnz == 0)
        return true;
    if (!a->col_idx)
        return FAIL(error, ERROR_MATRIX, "%s is NULL, but %s promises %" PRId64 " entries", words->col_idx,
                    words->row_ptr, a->nnz);
    struct csr checked = *a;
    return csr_scan(a, threads, columns_in_range, &checked) || name_bad_column(a, words, error);
}

int64_t csr_split(const struct csr *a, int64_t part, int64_t parts, int row_weight)
{
    if (part >= parts)
        return a->rows;
    int64_t target = share_start(a->nnz + a->rows * row_weight, part, parts);
    int64_t low = 0;
    int64_t high = a->rows;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (csr_start(a, middle) + middle * row_weight < target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct scan_job {
    const struct csr *a;
    int parts;
    bool (*scan)(void *context, int64_t first_row, int64_t end_row);
    void *context;
};

static bool scan_part(void *context, int64_t part)
{
    const struct scan_job *job = context;
    return job->scan(job->context, csr_split(job->a, part, job->parts, 1),
                     csr_split(job->a, part + 1, job->parts, 1));
}

bool csr_scan(const struct csr *a, int threads,
              bool (*scan)(void *context, int64_t first_row, int64_t end_row), void *context)
{
    struct scan_job job = {a, team_size_for(threads, a->nnz + a->rows), scan, context};
    return team_run(job.parts, job.parts, scan_part, &job);
}
