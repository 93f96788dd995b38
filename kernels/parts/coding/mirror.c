#include "kernels/parts/coding/mirror.h"

#include "kernels/base/structure.h"

#include <math.h>

static uint64_t bits_of(const struct csr *a, int64_t entry)
{
    uint64_t of_double = 0;
    uint32_t of_float = 0;
    if (a->value_type == VALUE_F64)
        memcpy(&of_double, (const double *)a->values + entry, sizeof of_double);
    else
        memcpy(&of_float, (const float *)a->values + entry, sizeof of_float);
    return of_double | of_float;
}

int mirror_difference(const struct csr *a, int64_t entry, int64_t mirror)
{
    double value = csr_value(a, entry), other = csr_value(a, mirror);
    if (value == other)
        return 0;
    /* The bits of a zero are not stored as they are. */
    if (value == 0 || other == 0 || !isfinite(value) || !isfinite(other))
        return NO_MIRROR;
    int64_t difference = (int64_t)(bits_of(a, mirror) - bits_of(a, entry));
    return difference >= -INT8_MAX && difference <= INT8_MAX ? (int)difference : NO_MIRROR;
}

struct search {
    const struct csr *a;
    int8_t *differences;
};

static bool match_lower_entries(void *context, int64_t first_row, int64_t end_row)
{
    const struct search *search = context;
    const struct csr a = *search->a;
    for (int64_t row = first_row; row < end_row; row++) {
        for (int64_t entry = csr_start(&a, row), end = csr_start(&a, row + 1);
             entry < end && csr_col(&a, entry) <= row; entry++) {
            int64_t mirror = csr_find(&a, csr_col(&a, entry), row);
            int difference = mirror < 0 ? NO_MIRROR : mirror_difference(&a, entry, mirror);
            if (difference == NO_MIRROR)
                continue;
            search->differences[entry] = (int8_t)difference;
            search->differences[mirror] = (int8_t)-difference;
        }
    }
    return true;
}

void mirror_differences(const struct csr *a, int threads, int8_t *differences)
{
    memset(differences, NO_MIRROR, a->nnz);
    csr_scan(a, threads, match_lower_entries, &(struct search){a, differences});
}
