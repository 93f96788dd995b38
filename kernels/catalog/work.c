#include "kernels/catalog/work.h"

#include "kernels/catalog/registry.h"
#include "kernels/parts/coding/values.h"
#include "kernels/run/task.h"

#include <math.h>

double work_value_bytes(const struct variant *variant, const struct traits *traits)
{
    double bytes = (double)stream_bytes(stream_of_coding(variant->coding), traits->value_type);
    return variant->coding == CODING_PIECE ? bytes * (1 - traits->piece_saving)
                                           : bytes + (variant->coding == CODING_ULP8);
}

double work_vectors(const struct variant *variant, const struct traits *traits)
{
    static const double register_bytes[ISA_COUNT] = {[ISA_NEON] = 16, [ISA_AVX2] = 32, [ISA_AVX512] = 64};
    if (register_bytes[variant->isa] == 0)
        return LANES;
    return ceil((double)(LANES * value_bytes(traits->value_type)) / register_bytes[variant->isa]);
}

double work_decode_cycles(const struct variant *variant, const struct traits *traits)
{
    double loads = work_vectors(variant, traits) / 2;
    switch (stream_of_coding(variant->coding)) {
    case STREAM_NONE:
    case STREAM_ROW:
        return 0;
    case STREAM_BYTE:
        return variant->isa == ISA_AVX512 && traits->distinct_values <= TINY_DICTIONARY ? 1.2 : 5.5;
    case STREAM_SHORT:
        return traits->distinct_values > 4096 ? 7 : 6;
    case STREAM_SINGLE:
        return 0.3 + loads;
    default:
        return loads;
    }
}

double work_gather_cycles(const struct variant *variant)
{
    /* The gather instruction is anything from a little faster to several times slower; trials settle it. */
    return variant->gather ? 13 : variant->isa == ISA_AVX512 ? 6.0 : variant->isa == ISA_PORTABLE ? 5.4 : 5.6;
}

void work_confine_misses(struct work *work, double bytes)
{
    for (int size = 0; size < MISS_SIZES; size++)
        work->x_misses[size] *= fmax(0, 1 - miss_cache_bytes(size) / bytes);
}

double work_share_within_thread(const struct traits *traits, int threads)
{
    double rows_per_thread = fmax(1, (double)traits->rows / threads);
    return 1 / (1 + traits->diagonal_distance / rows_per_thread * (threads - 1) / threads * 2);
}

void work_add_schedule(const struct variant *variant, const struct problem *problem, struct work *work)
{
    const struct traits *traits = problem->traits;
    double unevenness = fmin(1, traits->row_deviation / fmax(1, traits->row_mean));
    if (variant->schedule == SCHEDULE_CONTIGUOUS)
        work->serial_share = fmax(work->serial_share, (1.01 + 0.3 * unevenness) / problem->threads);
    /* Short ranges restart the prefetchers and pass the lines of y at their ends between threads. */
    if (variant->schedule == SCHEDULE_STATIC || variant->schedule == SCHEDULE_DYNAMIC)
        work->cycles += 6000.0 * problem->threads;
}
