#include "kernels/base/structure.h"

#include "kernels/base/numbers.h"

#include <stdatomic.h>
#include <string.h>

/* Counts the descents among all the entries and takes away those between rows, so that no loop is as short as
 * a row. */
bool rows_are_sorted(const struct csr *matrix, int64_t first_row, int64_t end_row)
{
    enum { ROWS_AT_ONCE = 512 };
    const struct csr a = *matrix;
    for (int64_t row = first_row; row < end_row;) {
        int64_t last_row = min64(row + ROWS_AT_ONCE, end_row);
        int64_t first = csr_start(&a, row), end = csr_start(&a, last_row);
        int64_t descents = 0;
        if (a.wide_col || end - first > UINT32_MAX) {
            for (int64_t entry = first + 1; entry < end; entry++)
                descents += csr_col(&a, entry - 1) >= csr_col(&a, entry);
        } else {
            const int32_t *columns = a.col_idx;
            uint32_t count = 0;
#pragma omp simd reduction(+ : count)
            for (int64_t entry = first + 1; entry < end; entry++)
                count += columns[entry - 1] >= columns[entry];
            descents = count;
        }
        for (; row < last_row; row++) {
            int64_t start = csr_start(&a, row);
            if (start > first && start < csr_start(&a, row + 1))
                descents -= csr_col(&a, start - 1) >= csr_col(&a, start);
        }
        if (descents != 0)
            return false;
    }
    return true;
}

static bool scan_sorted(void *a, int64_t first_row, int64_t end_row)
{
    return rows_are_sorted(a, first_row, end_row);
}

bool csr_is_sorted(const struct csr *a, int threads)
{
    return a->known_sorted || csr_scan(a, threads, scan_sorted, (void *)a);
}

struct mirror_search {
    const struct csr *a;
    _Atomic int64_t unmatched_above; /* entries above the diagonal, less those below */
};

static bool lower_entries_have_mirrors(void *context, int64_t first_row, int64_t end_row)
{
    struct mirror_search *search = context;
    const struct csr a = *search->a;
    int64_t unmatched = 0;
    for (int64_t row = first_row; row < end_row; row++) {
        for (int64_t entry = csr_start(&a, row); entry < csr_start(&a, row + 1); entry++) {
            int64_t col = csr_col(&a, entry);
            unmatched += (col > row) - (col < row);
            if (col >= row)
                continue;
            int64_t mirror = csr_find(&a, col, row);
            if (mirror < 0 || csr_value(&a, mirror) != csr_value(&a, entry))
                return false;
        }
    }
    search->unmatched_above += unmatched;
    return true;
}

bool csr_is_symmetric(const struct csr *a, int threads)
{
    struct mirror_search search = {.a = a};
    return a->rows == a->cols && csr_is_sorted(a, threads) &&
           csr_scan(a, threads, lower_entries_have_mirrors, &search) && search.unmatched_above == 0;
}

int csr_rows_alike(const struct csr *a, int64_t row, int64_t most)
{
    size_t index_bytes = a->wide_col ? sizeof(int64_t) : sizeof(int32_t);
    int64_t length = csr_length(a, row);
    const char *columns = a->col_idx;
    int alike = 1;
    while (
        alike < most && csr_length(a, row + alike) == length &&
        (length == 0 || memcmp(columns + csr_start(a, row) * index_bytes,
                               columns + csr_start(a, row + alike) * index_bytes, length * index_bytes) == 0))
        alike++;
    return alike;
}

int64_t csr_longest_row(const struct csr *a, int64_t first_row, int64_t end_row)
{
    int64_t longest = 0;
    for (int64_t row = first_row; row < end_row; row++)
        longest = max64(longest, csr_length(a, row));
    return longest;
}
