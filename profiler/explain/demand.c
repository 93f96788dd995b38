#include "profiler/explain/explanation.h"

#include "kernels/families/csr/csr_format.h"

#include <math.h>
#include <string.h>

/* These keep no index for each entry, and read neighbouring entries of x together. */
static bool reads_x_in_runs(const struct variant *variant)
{
    static const char *const families[] = {"dia", "runs", "block"};
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (strcmp(variant_format(variant), families[i]) == 0)
            return true;
    return false;
}

/* The counts are for each entry. One step loads its values, its indices and x, multiplies, adds and loops. */
static struct demand per_entry(const struct variant *variant, const struct traits *traits)
{
    bool is_complex = value_is_complex(traits->value_type);
    double values = work_value_bytes(variant, traits) > 0;
    double arithmetic = is_complex ? 4 : 1;
    struct demand scalar = {0, values * (1 + is_complex) + 2, is_complex ? 8 : 4};
    if (csr_method(variant) == METHOD_PLAIN || csr_method(variant) == METHOD_UNROLLED)
        return scalar;
    double vectors = work_vectors(variant, traits);
    if (reads_x_in_runs(variant))
        return (struct demand){0, ((values + 1) * vectors + 1) / LANES, (arithmetic * vectors + 3) / LANES};
    struct demand vector = {0, (values * vectors + (variant->gather ? 2 * vectors : 1.5 * LANES)) / LANES,
                            (arithmetic * vectors + 3 + (variant->gather ? vectors : LANES)) / LANES};
    /* Within a row of CSR, what does not fill a vector is left to the scalar loop. */
    double tail = variant_reads_in_place(variant) ? fmin(1, LANES / 2.0 / traits->row_mean) : 0;
    vector.memory_instructions += tail * (scalar.memory_instructions - vector.memory_instructions);
    vector.other_instructions += tail * (scalar.other_instructions - vector.other_instructions);
    return vector;
}

struct demand demand_estimate(const struct variant *variant, const struct traits *traits,
                              const struct work *work, double format_bytes)
{
    /* Finding a row's end, scaling its sum and storing it. */
    static const double row_accesses = 2, row_others = 10;
    double nnz = (double)traits->nnz, rows = (double)traits->rows;
    double row_groups = csr_method(variant) ? rows : rows * work_vectors(variant, traits) / LANES;
    struct demand entry = per_entry(variant, traits);
    double staged = work->staged_elements;
    double elements = nnz + rows + 2 * staged + (variant->symmetric ? nnz / 2 : 0);
    return (struct demand){
        .bytes = format_bytes + elements * (double)value_bytes(traits->value_type),
        .memory_instructions = nnz * entry.memory_instructions + row_groups * row_accesses + 3 * staged,
        .other_instructions = nnz * entry.other_instructions + row_groups * row_others + 3 * staged,
    };
}
