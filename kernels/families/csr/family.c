/* csr: the textbook loop, and the optimisations of it by Elafrou et al. (deltas, prefetch, split, unrolling
 * with vectorisation), Yesil et al. (schedules), Gao and Bakos (fission) and Merrill and Garland (merge). */
#include "kernels/families/csr/csr_format.h"
#include "kernels/operations/multiply.h"

#include <math.h>

static const char *const method_names[METHOD_COUNT] = {NULL, "plain", "unrolled", "vector", "fission"};

static const struct setting settings[] = {
    {WORD_SETTING(own[CSR_METHOD], "method", method_names), .is_method = true},
    {0},
};

static const struct option options[] = {
    OPTION(own[CSR_METHOD], METHOD_PLAIN, METHOD_UNROLLED, METHOD_VECTOR, METHOD_FISSION),
    OPTION(index, 0, INDEX_DELTA8, INDEX_DELTA16),
    OPTION(gather, 0, 1),
    OPTION(prefetch, 0, 1),
    INDEPENDENT_OPTION(schedule, 0, SCHEDULE_CONTIGUOUS, SCHEDULE_STATIC, SCHEDULE_DYNAMIC, SCHEDULE_SPLIT,
                       SCHEDULE_MERGE),
    OPTION(staged, 0, 1),
    INDEPENDENT_OPTION(packed, 0, 1),
    ORDERING_OPTION,
    {0},
};

static bool cuts_rows(const struct variant *variant)
{
    return variant->schedule == SCHEDULE_SPLIT || variant->schedule == SCHEDULE_MERGE;
}

static bool suits(const struct variant *variant, const struct problem *problem)
{
    /* Packing and orderings copy the panel anyway, so they imply staging. */
    if (works_in_panels(variant, problem))
        return variant->own[CSR_METHOD] == METHOD_PLAIN && !variant->index && !variant->gather &&
               variant->ordering != ORDER_GRAY &&
               (variant->staged || (!variant->packed && !variant->ordering)) &&
               (variant->schedule == SCHEDULE_BALANCED || variant->schedule == SCHEDULE_DYNAMIC);
    if (problem->reproducible && (variant->own[CSR_METHOD] != METHOD_PLAIN || cuts_rows(variant)))
        return false;
    if (variant->gather && (variant->own[CSR_METHOD] != METHOD_VECTOR || variant->index || variant->prefetch))
        return false;
    if (variant->index && variant->own[CSR_METHOD] != METHOD_UNROLLED &&
        variant->own[CSR_METHOD] != METHOD_VECTOR)
        return false;
    return !(variant->prefetch && variant->own[CSR_METHOD] == METHOD_FISSION);
}

static void propose_panels(struct proposals *proposals, const struct traits *traits)
{
    for (int prefetch = 0; prefetch <= 1; prefetch++) {
        for (int staged = 0; staged <= 1; staged++) {
            struct variant variant = {
                .own[CSR_METHOD] = METHOD_PLAIN, .prefetch = prefetch, .staged = staged};
            propose(proposals, variant);
            variant.isa = ISA_AVX2;
            propose(proposals, variant);
        }
    }
    struct variant variant = {.own[CSR_METHOD] = METHOD_PLAIN, .prefetch = 1, .schedule = SCHEDULE_DYNAMIC};
    propose(proposals, variant);
    if (!x_is_scattered(traits))
        return;
    propose(proposals,
            (struct variant){.own[CSR_METHOD] = METHOD_PLAIN, .prefetch = 1, .staged = 1, .packed = 1});
    propose(
        proposals,
        (struct variant){.own[CSR_METHOD] = METHOD_PLAIN, .prefetch = 1, .staged = 1, .ordering = ORDER_RCM});
}

static void propose_variants(struct proposals *proposals, const struct problem *problem)
{
    const struct traits *traits = problem->traits;
    if (problem->operation.vectors)
        propose_panels(proposals, traits);
    propose_each_isa(proposals, (struct variant){.own[CSR_METHOD] = METHOD_VECTOR});
    propose(proposals, (struct variant){.own[CSR_METHOD] = METHOD_UNROLLED});
    propose(proposals, (struct variant){.own[CSR_METHOD] = METHOD_VECTOR, .schedule = SCHEDULE_MERGE});

    /* Elafrou et al. apply together the remedies for every bottleneck that a matrix has. */
    struct variant remedies = {.own[CSR_METHOD] = METHOD_VECTOR};
    remedies.schedule = traits->row_max * 8 * problem->threads > (double)traits->nnz ? SCHEDULE_SPLIT : 0;
    propose(proposals, remedies);
    remedies.prefetch = x_is_scattered(traits);
    propose(proposals, remedies);
    remedies.index = traits->delta8_share > 0.8    ? INDEX_DELTA8
                     : traits->delta16_share > 0.5 ? INDEX_DELTA16
                                                   : 0;
    propose(proposals, remedies);

    static const struct variant references[] = {
        {.own[CSR_METHOD] = METHOD_PLAIN},
        {.own[CSR_METHOD] = METHOD_PLAIN, .schedule = SCHEDULE_CONTIGUOUS},
        {.own[CSR_METHOD] = METHOD_PLAIN, .schedule = SCHEDULE_STATIC},
        {.own[CSR_METHOD] = METHOD_PLAIN, .schedule = SCHEDULE_DYNAMIC},
        {.own[CSR_METHOD] = METHOD_PLAIN, .prefetch = 1},
        {.own[CSR_METHOD] = METHOD_VECTOR, .gather = 1},
        {.own[CSR_METHOD] = METHOD_VECTOR, .schedule = SCHEDULE_SPLIT},
        {.own[CSR_METHOD] = METHOD_FISSION},
    };
    for (size_t i = 0; i < COUNT_OF(references); i++)
        propose_reference(proposals, references[i]);
}

static double entry_cycles(const struct variant *variant, const struct traits *traits)
{
    /* One chain of additions is bound by their latency once a row outgrows the reorder window. */
    double scalar_cycles = 1.2 + 1.1 * traits->row_mean / (traits->row_mean + 40);
    double vector_cycles = (work_gather_cycles(variant) + work_decode_cycles(variant, traits) + 0.5) / LANES;
    double vector_share = fmax(0, 1 - 4 / fmax(traits->row_mean, 1));
    switch (variant->own[CSR_METHOD]) {
    case METHOD_UNROLLED:
        return 2.6;
    case METHOD_VECTOR:
        return 1.1 * (vector_share * vector_cycles + (1 - vector_share) * 1.25);
    case METHOD_FISSION:
        return vector_cycles + 0.8;
    default:
        return scalar_cycles;
    }
}

static void estimate(const struct variant *variant, const struct problem *problem, struct work *work)
{
    const struct traits *traits = problem->traits;
    double nnz = (double)traits->nnz;
    double rows = (double)traits->rows;
    double index_bytes = traits->index_bytes;
    if (variant->index) {
        double delta_bytes = variant->index == INDEX_DELTA8 ? 1 : 2;
        double coded = variant->index == INDEX_DELTA8 ? traits->delta8_share : traits->delta16_share;
        index_bytes = coded * delta_bytes + (1 - coded) * traits->index_bytes;
        work->held_bytes += delta_bytes * nnz + 4 * rows;
        work->matrix_bytes += 4 * rows;
        work->cycles += (variant->prefetch ? 1.0 : 0.1) * nnz + (1 + 20 * (1 - coded)) * rows;
        work->setup_cycles += 4 * nnz;
    }
    bool one_loop = variant->own[CSR_METHOD] == METHOD_PLAIN;
    work->matrix_bytes +=
        nnz * (index_bytes + (double)value_bytes(traits->value_type)) + rows * traits->index_bytes;
    work->cycles +=
        nnz * (entry_cycles(variant, traits) + 1.1 * variant->prefetch) + rows * (one_loop ? 3 : 6);
    work->uneven_branches += rows * traits->row_surprise * (one_loop ? 1 : 1.3);
    for (int size = 1; size < MISS_SIZES && variant->prefetch; size++)
        work->x_misses[size] *= 0.8;
    if (cuts_rows(variant)) {
        work->serial_share = 0;
        work->barriers++;
        work->setup_cycles += variant->schedule == SCHEDULE_SPLIT ? 4 * rows * problem->threads : 0;
    }
    work_add_schedule(variant, problem, work);
}

const struct family csr_family = {
    .name = "csr",
    .summary = "multiplies from the caller's own arrays",
    .limits = "gather goes only with vector, deltas with vector or unrolled, reproducible sums and several "
              "vectors with plain",
    .revision = 1,
    .in_place = true,
    .takes_complex = true,
    .operations = {[MULTIPLY] = true, [MULTIPLY_ROW_MAJOR] = true, [MULTIPLY_COLUMN_MAJOR] = true},
    .settings = settings,
    .options = options,
    .suits = suits,
    .propose = propose_variants,
    .estimate = estimate,
    .create = program_create,
    .convert = csr_format_convert,
};

const struct variant csr_plain = {.family = &csr_family, .own[CSR_METHOD] = METHOD_PLAIN};
