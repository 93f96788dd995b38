/* Which lossless codings the values allow. These are the coder's own exact tests, which give up early. */
#include "kernels/parts/coding/uniform.h"
#include "kernels/parts/coding/value_set.h"
#include "profiler/core/features/passes.h"

static bool count_values(struct extraction *extraction, int64_t limit)
{
    struct value_set set;
    if (!value_set_collect(&set, extraction->a, limit, extraction->threads, &extraction->scratch))
        return false;
    extraction->traits->distinct_values = set.count <= limit ? (double)set.count : MANY_VALUES;
    return true;
}

/* The exact test needs a word per column, so first look for a counterexample among a few entries. */
static bool columns_could_be_constant(const struct csr *a)
{
    enum { PLACES = 1024, SAMPLES = 4096 };
    int64_t entries[PLACES] = {0};
    for (int64_t sample = 0; sample < min64(SAMPLES, a->nnz); sample++) {
        int64_t entry = sample < SAMPLES / 2 ? sample : sampled_entry(a, sample);
        int64_t *other = &entries[csr_col(a, entry) % PLACES];
        if (csr_col(a, *other) == csr_col(a, entry) && csr_value(a, *other) != csr_value(a, entry))
            return false;
        *other = entry;
    }
    return true;
}

bool classify_values(struct extraction *extraction)
{
    const struct csr *a = extraction->a;
    struct traits *traits = extraction->traits;
    int threads = extraction->threads;
    traits->one_value = values_are_equal(a, threads);
    traits->unit_values = traits->one_value && csr_value(a, 0) == 1;
    traits->row_constant = traits->one_value || rows_are_constant(a, threads);
    traits->column_constant = traits->one_value;
    if (traits->one_value) {
        traits->single_exact = a->value_type == VALUE_F64 && (float)csr_value(a, 0) == csr_value(a, 0);
        traits->distinct_values = 1;
        return true;
    }
    if (extraction->hurried)
        return true;
    traits->single_exact = values_fit_single(a, threads);
    /* With far more columns than entries, scaling x could never pay. */
    if (a->cols <= 4 * a->nnz + 65536 && columns_could_be_constant(a)) {
        _Atomic uint64_t *keys = arena_alloc(&extraction->scratch, a->cols, sizeof *keys);
        if (!keys)
            return false;
        traits->column_constant = columns_are_constant(a, threads, keys);
    }
    return count_values(extraction, extraction->dear ? MANY_VALUES - 1 : 256);
}
