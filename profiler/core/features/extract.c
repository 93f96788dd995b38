#include "kernels/catalog/registry.h"
#include "kernels/families/dia/diagonals.h"
#include "profiler/core/features/passes.h"

#include <math.h>

int64_t row_of_entry(const struct csr *a, int64_t entry)
{
    int64_t row = 0;
    for (int64_t count = a->rows; count > 1; count -= count / 2)
        row += csr_start(a, row + count / 2) <= entry ? count / 2 : 0;
    return row;
}

static bool find_diagonals(struct extraction *extraction)
{
    struct traits *traits = extraction->traits;
    struct diagonals found;
    if (traits->row_mean >
        4 * MANY_DIAGONALS) /* the most that a format takes would hold few of the entries */
        return true;
    if (!diagonals_find_main(extraction->a, extraction->sample_entries / 4, &extraction->scratch, &found))
        return false;
    traits->main_diagonals = found.count;
    traits->main_diagonal_share = found.share;
    traits->constant_diagonal_share = found.constant_share;
    if (extraction->hurried || extraction->guesses) {
        traits->diagonals = found.share == 1 ? found.count : MANY_DIAGONALS;
        return true;
    }
    if (!diagonals_find_all(extraction->a, extraction->threads, &extraction->scratch, &found))
        return false;
    traits->diagonals = found.count;
    return true;
}

/* Only what is worked out at every effort may go in. */
static uint64_t value_class(const struct traits *traits)
{
    const bool facts[] = {traits->symmetric != 0,        traits->one_value != 0,
                          traits->row_constant != 0,     traits->column_constant != 0,
                          traits->single_exact != 0,     traits->distinct_values <= 16,
                          traits->distinct_values <= 256};
    uint64_t class = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        class = 2 * class + facts[i];
    return class;
}

static bool extract(const struct csr *a, bool with_values, int threads, int64_t calls, struct budget *budget,
                    struct traits *traits, uint64_t *fingerprint, struct error *error)
{
    /* A sampled entry costs about 150 multiplied ones, so this spends 1% of the expected time. */
    enum { MULTIPLIED_PER_SAMPLED = 15000, FEWEST_SAMPLED = 1 << 11, MOST_SAMPLED = 1 << 17 };
    double affordable = (double)a->nnz * (double)calls / MULTIPLIED_PER_SAMPLED;
    struct extraction extraction = {.a = a,
                                    .threads = threads,
                                    .sample_entries =
                                        (int64_t)fmax(FEWEST_SAMPLED, fmin(MOST_SAMPLED, affordable)),
                                    .hurried = calls < FEATURES_FULL_FROM_CALLS,
                                    .hashes = fingerprint && calls >= FEATURES_FULL_FROM_CALLS,
                                    .guesses = !fingerprint && calls < FEATURES_DEAR_FROM_CALLS,
                                    .dear = calls >= FEATURES_DEAR_FROM_CALLS,
                                    .exact = calls == FEATURES_EXACT,
                                    .traits = traits,
                                    .scratch = {.budget = budget}};
    features_assume(traits, a->rows, a->cols, a->nnz, a->value_type);
    traits->index_bytes = a->wide_col ? 8 : 4;
    uint64_t pattern = scan_pattern(&extraction);

    bool done = true;
    if (a->nnz > 0 && max64(a->rows, a->cols) <= CONVERTED_SIDE_MAX) {
        sample_surprise(&extraction);
        if (with_values && !extraction.hurried)
            find_symmetry(&extraction);
        done = (!with_values || classify_values(&extraction)) && find_diagonals(&extraction) &&
               sample_windows(&extraction) && sample_locality(&extraction) &&
               (!extraction.exact || count_exactly(&extraction));
    }
    if (!with_values)
        traits->constant_diagonal_share = 0;
    arena_release(&extraction.scratch);
    if (done && calls >= FEATURES_THOROUGH)
        add_statistics(&extraction);
    if (fingerprint)
        *fingerprint =
            extraction.hashes
                ? scramble(scramble(scramble(pattern + a->cols) + a->rows) + value_class(traits)) | 1
                : 0;
    return done || fail_for_memory(error);
}

bool features_extract(const struct csr *a, int threads, int64_t calls, struct budget *budget,
                      struct traits *traits, uint64_t *fingerprint, struct error *error)
{
    return extract(a, !value_is_complex(a->value_type), threads, calls, budget, traits, fingerprint, error);
}

bool features_extract_pattern(const struct csr *a, int threads, int64_t calls, struct budget *budget,
                              struct traits *traits, uint64_t *fingerprint, struct error *error)
{
    return extract(a, false, threads, calls, budget, traits, fingerprint, error);
}
