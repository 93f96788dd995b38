/* The one pass over the whole pattern. Every sum is of integers, so threads cannot change the result. */
#include "kernels/base/structure.h"
#include "kernels/base/team.h"
#include "profiler/core/features/passes.h"

#include <math.h>

struct totals {
    uint64_t hash;
    unsigned __int128 squared_lengths;
    int64_t longest, empty, changes;
    bool unsorted;
};

struct scan {
    const struct csr *a;
    bool hashes;
    struct totals totals;
    atomic_uint turn;
};

/* The hash is a weighted sum, whose terms do not wait for each other. */
static inline uint64_t weight_of(uint64_t place)
{
    uint64_t weight = place * UINT64_C(0x9e3779b97f4a7c15);
    return (weight ^ weight >> 29) | 1;
}

static bool scan_rows(void *context, int64_t first_row, int64_t end_row)
{
    struct scan *scan = context;
    const struct csr a = *scan->a;
    const bool hashes = scan->hashes;
    struct totals own = {.unsorted = !a.known_sorted && !rows_are_sorted(&a, first_row, end_row)};
    for (int64_t entry = csr_start(&a, first_row), end = hashes ? csr_start(&a, end_row) : 0; entry < end;
         entry++)
        own.hash += (uint64_t)(csr_col(&a, entry) + 1) * weight_of(entry);
    int64_t previous_length = first_row > 0 ? csr_length(&a, first_row - 1) : -1;
    for (int64_t row = first_row; row < end_row; row++) {
        int64_t length = csr_length(&a, row);
        own.hash += hashes ? (uint64_t)length * weight_of(~row) : 0;
        own.squared_lengths += (unsigned __int128)length * length;
        own.longest = max64(own.longest, length);
        own.empty += length == 0;
        own.changes += length != previous_length && row > 0;
        previous_length = length;
    }
    turn_take(&scan->turn);
    struct totals *all = &scan->totals;
    *all = (struct totals){all->hash + own.hash,
                           all->squared_lengths + own.squared_lengths,
                           max64(all->longest, own.longest),
                           all->empty + own.empty,
                           all->changes + own.changes,
                           all->unsorted || own.unsorted};
    turn_end(&scan->turn);
    return true;
}

uint64_t scan_pattern(const struct extraction *extraction)
{
    struct scan scan = {.a = extraction->a, .hashes = extraction->hashes};
    csr_scan(scan.a, extraction->threads, scan_rows, &scan);
    struct traits *traits = extraction->traits;
    double rows = fmax(1, (double)traits->rows);
    double variance = (double)scan.totals.squared_lengths / rows - traits->row_mean * traits->row_mean;
    traits->sorted = !scan.totals.unsorted;
    traits->row_deviation = sqrt(fmax(0, variance));
    traits->row_max = (double)scan.totals.longest;
    traits->empty_rows = (double)scan.totals.empty / rows;
    traits->row_changes = (double)scan.totals.changes / rows;
    return scan.totals.hash;
}
