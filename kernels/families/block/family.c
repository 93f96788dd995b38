#include "kernels/families/block/block.h"
#include "kernels/families/sell/sell.h"

#include <math.h>

static const struct setting settings[] = {
    {NUMBER_SETTING(own[BLOCK_SIDE], "block_side", "b"), .is_method = false},
    {0},
};

static const struct option options[] = {
    OPTION(own[BLOCK_SIDE], 1, 2, 3, 4, 5, 6, 7, 8),
    OPTION(symmetric, 0, 1),
    INDEPENDENT_OPTION(prefetch, 0, 1),
    OPTION(coding, 0, CODING_ONE, CODING_ROW, CODING_COLUMN, CODING_SINGLE),
    {0},
};

static bool suits(const struct variant *variant, const struct problem *problem)
{
    if (problem->reproducible)
        return false;
    if (variant->own[BLOCK_SIDE] == 1)
        return !variant->symmetric;
    return stream_has_slots(stream_of_coding(variant->coding));
}

static void propose_variants(struct proposals *proposals, const struct problem *problem)
{
    const struct traits *traits = problem->traits;
    int size = (int)traits->block_size;
    /* Low groups waste less of a narrower vector. */
    for (int isa = ISA_NONE; isa <= ISA_AVX2; isa += ISA_AVX2) {
        if (size > 1)
            propose_coded(proposals, (struct variant){.own[BLOCK_SIDE] = size, .isa = isa});
        if (traits->group_height >= 1.5)
            propose_likeliest(proposals, (struct variant){.own[BLOCK_SIDE] = 1, .isa = isa});
    }
    if (size > 1)
        propose_coded(proposals, (struct variant){.own[BLOCK_SIDE] = size, .symmetric = 1});
}

static void estimate(const struct variant *variant, const struct problem *problem, struct work *work)
{
    const struct traits *traits = problem->traits;
    double size = variant->own[BLOCK_SIDE];
    double height = size > 1 ? size : fmax(1, traits->group_height);
    double groups = (double)traits->rows / height;
    double share = size == 1 ? 1 : fmod(traits->block_size, size) == 0 ? traits->block_share : 0;
    double in_blocks = share * (double)traits->nnz;
    double off_diagonal = fmax(0, in_blocks - size * (double)traits->rows);
    double mirrored =
        variant->symmetric ? work_share_within_thread(traits, problem->threads) * off_diagonal / 2 : 0;
    double stored = in_blocks - mirrored;
    double vectors = ceil(height / LANES * work_vectors(variant, traits));
    work->matrix_bytes += stored * (work_value_bytes(variant, traits) + 4 / (height * size)) + 8 * groups;
    work->cycles += (stored - mirrored) / height *
                        ((size > 1 ? 1.6 : 2.2) + 1.15 * vectors * (variant->isa == ISA_AVX512 ? 1.5 : 1)) +
                    1.35 * mirrored + 21 * groups;
    work->uneven_branches += groups * fmin(1.5, traits->row_surprise * height * (1 + variant->symmetric));
    work->setup_cycles += 30 * (double)traits->nnz;
    sell_estimate_remainder(variant, traits, 1 - share, work);
}

const struct family block_family = {
    .name = "block",
    .summary = "loads each index and entry of x once for all the rows that share it",
    .limits = "it is not reproducible, sym needs square blocks, and those need stored values",
    .revision = 1,
    .operations = ONE_VECTOR_AT_A_TIME,
    .settings = settings,
    .options = options,
    .suits = suits,
    .propose = propose_variants,
    .estimate = estimate,
    .create = program_create,
    .convert = block_convert,
};
