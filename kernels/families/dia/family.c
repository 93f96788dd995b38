/* dia: every diagonal, or with `rest` the full ones and a sliced remainder. */
#include "kernels/families/dia/dia.h"
#include "kernels/families/sell/sell.h"

static const struct setting settings[] = {
    {FLAG_SETTING(own[DIA_REMAINDER], "remainder", "rest"), .is_method = true},
    {0},
};

static const struct option options[] = {
    OPTION(own[DIA_REMAINDER], 0, 1),
    OPTION(symmetric, 0, 1),
    INDEPENDENT_OPTION(prefetch, 0, 1),
    INDEPENDENT_OPTION(bypass, 0, 1),
    OPTION(coding, EVERY_CODING, CODING_DIAGONAL),
    {0},
};

static bool suits(const struct variant *variant, const struct problem *problem)
{
    const struct traits *traits = problem->traits;
    if (problem->reproducible && (variant->own[DIA_REMAINDER] || !traits->sorted))
        return false;
    if (variant->coding == CODING_DIAGONAL)
        return variant->own[DIA_REMAINDER] && !variant->symmetric && traits->constant_diagonal_share >= 0.5;
    if (variant->symmetric && variant->coding == CODING_ONE)
        return false; /* no values to share */
    return variant->own[DIA_REMAINDER] ? traits->main_diagonal_share >= 0.3
                                       : !dia_padding_explodes(traits->diagonals, traits->rows, traits->nnz);
}

static void propose_variants(struct proposals *proposals, const struct problem *problem)
{
    const struct traits *traits = problem->traits;
    propose(proposals, (struct variant){.own[DIA_REMAINDER] = 1, .coding = CODING_DIAGONAL});
    for (int symmetric = 0; symmetric <= 1; symmetric++) {
        propose_coded(proposals, (struct variant){.symmetric = symmetric});
        if (traits->main_diagonals < traits->diagonals)
            propose_coded(proposals, (struct variant){.own[DIA_REMAINDER] = 1, .symmetric = symmetric});
    }
    propose_reference(proposals, (struct variant){0});
}

static void estimate(const struct variant *variant, const struct problem *problem, struct work *work)
{
    const struct traits *traits = problem->traits;
    double count = variant->own[DIA_REMAINDER] ? traits->main_diagonals : traits->diagonals;
    double slots = count * (double)traits->rows;
    double stored = variant->symmetric ? (slots + (double)traits->rows) / 2 : slots;
    double share = variant->own[DIA_REMAINDER] ? traits->main_diagonal_share : 1;
    struct variant rest = *variant;
    if (variant->coding == CODING_DIAGONAL) {
        share = traits->constant_diagonal_share;
        rest.coding = CODING_NONE;
    }
    work->matrix_bytes += stored * work_value_bytes(variant, traits) + slots / 8;
    work->cycles +=
        slots / LANES * (1.3 + 0.9 * work_vectors(variant, traits) + work_decode_cycles(variant, traits));
    work->cycles += 0.3 * (double)traits->rows;
    work->setup_cycles += (variant->own[DIA_REMAINDER] ? 6 : 9) * (double)traits->nnz;
    for (int size = 0; size < MISS_SIZES; size++)
        work->x_misses[size] *= 1 - 0.8 * share;
    sell_estimate_remainder(&rest, traits, 1 - share, work);
}

const struct family dia_family = {
    .name = "dia",
    .summary = "stores whole diagonals, which need no indices and read x in order",
    .limits = "it needs a matrix with few and well filled diagonals, and to be reproducible, sorted rows and "
              "no rest",
    .revision = 2,
    .operations = ONE_VECTOR_AT_A_TIME,
    .settings = settings,
    .options = options,
    .suits = suits,
    .propose = propose_variants,
    .estimate = estimate,
    .create = program_create,
    .convert = dia_convert,
};
