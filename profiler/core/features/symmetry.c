/* A sample rules most matrices out; a checksum over all entries then confirms symmetry without searching. A
 * kernel that relies on it still checks entry by entry. */
#include "kernels/base/structure.h"
#include "kernels/parts/coding/mirror.h"
#include "kernels/parts/coding/value_set.h"
#include "profiler/core/features/passes.h"

#include <math.h>

enum likeness { UNLIKE, ALIKE_TO_ROUNDING, EQUAL };

/* The entry at (row, col), or -1. */
static int64_t find_entry(const struct csr *a, bool sorted, int64_t row, int64_t col)
{
    if (sorted)
        return csr_find(a, row, col);
    for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++)
        if (csr_col(a, entry) == col)
            return entry;
    return -1;
}

static enum likeness compare_with_mirror(const struct csr *a, bool sorted, int64_t entry)
{
    int64_t row = row_of_entry(a, entry);
    int64_t mirror = find_entry(a, sorted, csr_col(a, entry), row);
    double value = csr_value(a, entry);
    if (mirror >= 0 && value == csr_value(a, mirror))
        return EQUAL;
    /* Assembly errors scale with the diagonal, and may leave or drop an entry that should be zero. */
    int64_t diagonal = find_entry(a, sorted, row, row);
    double scale = fmax(fabs(value), diagonal >= 0 ? fabs(csr_value(a, diagonal)) : 0);
    double tolerance = a->value_type == VALUE_F64 ? 1e-12 : 1e-5;
    return fabs(value - (mirror >= 0 ? csr_value(a, mirror) : 0)) <= tolerance * scale ? ALIKE_TO_ROUNDING
                                                                                       : UNLIKE;
}

static enum likeness least_likeness(const struct csr *a, bool sorted)
{
    enum likeness least = EQUAL;
    for (int64_t entry = 0; entry < a->nnz && least != UNLIKE; entry++)
        least = (enum likeness)min64(least, compare_with_mirror(a, sorted, entry));
    return least;
}

static double mirrored_share(const struct extraction *extraction)
{
    enum { SAMPLES = 128 };
    const struct csr *a = extraction->a;
    int64_t samples = extraction->exact ? a->nnz : SAMPLES, mirrored = 0;
    for (int64_t sample = 0; sample < samples; sample++) {
        int64_t entry = extraction->exact ? sample : sampled_entry(a, sample);
        int64_t mirror =
            find_entry(a, extraction->traits->sorted != 0, csr_col(a, entry), row_of_entry(a, entry));
        mirrored += mirror >= 0 && mirror_difference(a, entry, mirror) != NO_MIRROR;
        if (!extraction->exact && sample == SAMPLES / 8 && 2 * mirrored < sample)
            return (double)mirrored / (double)(sample + 1);
    }
    return (double)mirrored / (double)samples;
}

struct checksum {
    const struct csr *a;
    _Atomic uint64_t above_less_below;
};

static bool add_rows(void *context, int64_t first_row, int64_t end_row)
{
    struct checksum *checksum = context;
    const struct csr a = *checksum->a;
    uint64_t sum = 0;
    for (int64_t row = first_row; row < end_row; row++) {
        for (int64_t entry = csr_start(&a, row), end = csr_start(&a, row + 1); entry < end; entry++) {
            int64_t col = csr_col(&a, entry);
            double value = csr_value(&a, entry) + 0.0; /* -0 becomes 0 */
            if (isnan(value) && col != row)
                return false;
            uint64_t place = (uint64_t)min64(row, col) << 32 | max64(row, col);
            sum += scramble(place * UINT64_C(0x9e3779b97f4a7c15) + value_key(value)) *
                   ((col > row) - (col < row));
        }
    }
    checksum->above_less_below += sum;
    return true;
}

void find_symmetry(const struct extraction *extraction)
{
    enum { SAMPLES = 64 };
    const struct csr *a = extraction->a;
    enum likeness least = a->rows == a->cols ? EQUAL : UNLIKE;
    for (int sample = 0; sample < SAMPLES && least != UNLIKE; sample++) {
        enum likeness likeness =
            compare_with_mirror(a, extraction->traits->sorted != 0, sampled_entry(a, sample));
        least = likeness < least ? likeness : least;
    }
    struct checksum checksum = {.a = a};
    extraction->traits->nearly_symmetric = least == ALIKE_TO_ROUNDING;
    extraction->traits->symmetric =
        least == EQUAL && (extraction->guesses || (csr_scan(a, extraction->threads, add_rows, &checksum) &&
                                                   checksum.above_less_below == 0));
    if (a->rows == a->cols)
        extraction->traits->mirrored_share = extraction->traits->symmetric ? 1 : mirrored_share(extraction);
    if (extraction->exact && least != UNLIKE)
        extraction->traits->nearly_symmetric =
            least_likeness(a, extraction->traits->sorted != 0) == ALIKE_TO_ROUNDING;
}
