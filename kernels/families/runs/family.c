#include "kernels/families/runs/runs.h"
#include "kernels/families/sell/sell.h"

#include <math.h>

static const struct option options[] = {
    INDEPENDENT_OPTION(prefetch, 0, 1),
    INDEPENDENT_OPTION(bypass, 0, 1),
    OPTION(coding, EVERY_CODING),
    ORDERING_OPTION,
    {0},
};

static bool suits(const struct variant *variant, const struct problem *problem)
{
    (void)variant;
    return !problem->reproducible;
}

static void propose_variants(struct proposals *proposals, const struct problem *problem)
{
    if (problem->traits->run_share >= 0.3)
        propose_coded(proposals, (struct variant){0});
}

static void estimate(const struct variant *variant, const struct problem *problem, struct work *work)
{
    const struct traits *traits = problem->traits;
    double entries = traits->run_share * (double)traits->nnz;
    double runs = entries / fmax(1, traits->run_fill);
    double strips = (double)traits->rows / LANES;
    work->matrix_bytes += runs * (4 + LANES * work_value_bytes(variant, traits)) + 8 * strips;
    work->cycles += runs * (1.7 + work_vectors(variant, traits) + work_decode_cycles(variant, traits));
    work->cycles += 10 * strips;
    work->uneven_branches += strips * fmin(1.5, 4 * traits->row_surprise);
    work->setup_cycles += 100 * (double)traits->nnz;
    sell_estimate_remainder(variant, traits, 1 - traits->run_share, work);
}

const struct family runs_family = {
    .name = "runs",
    .summary = "keeps one index for entries that line up down a column or a diagonal of eight rows",
    .limits = "it is not reproducible",
    .revision = 2,
    .operations = ONE_VECTOR_AT_A_TIME,
    .options = options,
    .suits = suits,
    .propose = propose_variants,
    .estimate = estimate,
    .create = program_create,
    .convert = runs_convert,
};
