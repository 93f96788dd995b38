/* What reordering and packing can be expected to do to a matrix, and what they cost. */
#include "kernels/catalog/family.h"
#include "kernels/parts/stage/stage.h"

#include <math.h>

static double miss_share(int size, double reach_bytes)
{
    return fmax(0, 1 - miss_cache_bytes(size) / fmax(reach_bytes, 1));
}

/* After RCM a row reads x within about a breadth-first frontier on either side. Neighbours in a mesh stay
 * neighbours within the frontier; those in an expander, whose frontier is most of the graph, do not. */
static void expect_banded(struct traits *traits, double quality)
{
    double width = fmin(traits->ordered_width, (double)traits->cols);
    double expansion = fmin(1, 4 * width / fmax(1, (double)traits->cols));
    double reach_bytes = 3 * width * (double)value_bytes(traits->value_type);
    for (int size = 0; size < MISS_SIZES; size++) {
        double remaining = fmax(quality, expansion) * miss_share(size, reach_bytes);
        traits->x_misses[size] = fmin(traits->x_misses[size], remaining);
    }
    traits->diagonal_distance = width / 2;
    traits->near_share = fmin(1, 32768 / fmax(width, 1));
}

static void expect_hottest_first(struct traits *traits)
{
    for (int size = 0; size < MISS_SIZES; size++)
        traits->x_misses[size] *= pow(1 - traits->column_skew, 1 + size / 2.0);
    traits->near_share = fmax(traits->column_skew, fmin(1, 65536 / fmax(1, (double)traits->cols)));
}

struct traits stage_traits(const struct variant *variant, const struct traits *traits)
{
    struct traits staged = *traits;
    if (variant->ordering == ORDER_RCM)
        expect_banded(&staged, 0.04);
    if (variant->ordering == ORDER_RABBIT)
        expect_banded(&staged, 0.03);
    if (variant->ordering == ORDER_DEGREE || variant_packs_x(variant))
        expect_hottest_first(&staged);
    if (variant->ordering == ORDER_GRAY)
        staged.x_misses[0] *= 0.9;
    return staged;
}

/* `sign` is 1 to add the work of each call, and -1 to take it out. */
static void count_staging(const struct variant *variant, const struct traits *traits, double sign,
                          struct work *work)
{
    bool permutes_x =
        variant->ordering ? ordering_moves_columns(variant->ordering) : variant_packs_x(variant);
    double x_elements = permutes_x || variant->coding == CODING_COLUMN ? (double)traits->cols : 0;
    double y_elements = variant->ordering ? (double)traits->rows : 0;
    double staged_bytes = (x_elements + y_elements) * (double)(value_bytes(traits->value_type) + 4);
    work->staged_elements += sign * ((permutes_x ? x_elements : 0) + y_elements);
    work->cycles += sign * 1.2 * (x_elements + y_elements);
    work->vector_bytes += sign * staged_bytes;
    work->held_bytes += sign * staged_bytes;
    work->barriers += sign * ((x_elements > 0) + (y_elements > 0));
}

/* Two sweeps, each with a miss or two for every row. A pattern that is not symmetric is transposed as well,
 * for 75 cycles an entry; unsymmetric values leave that open, so they are charged half. */
static double rcm_cycles(const struct traits *traits)
{
    bool symmetric = traits->symmetric > 0 || traits->nearly_symmetric > 0;
    return (symmetric ? 18 : 18 + 75 / 2.0) * (double)traits->nnz + 170 * (double)traits->rows;
}

void stage_estimate(const struct variant *variant, const struct traits *traits, struct work *work)
{
    enum { COPY_CYCLES = 45 };
    static const double ordering_cycles[ORDER_COUNT] = {
        [ORDER_DEGREE] = 25, [ORDER_GRAY] = 35, [ORDER_RABBIT] = 1000};
    double nnz = (double)traits->nnz;
    count_staging(variant, traits, 1, work);
    if (!variant->ordering && !variant_packs_x(variant))
        return;
    work->setup_cycles += (COPY_CYCLES + ordering_cycles[variant->ordering]) * nnz;
    if (variant->ordering == ORDER_RCM)
        work->setup_cycles += rcm_cycles(traits);
    if (variant->family->in_place)
        work->held_bytes += nnz * (double)(value_bytes(traits->value_type) + 4) + 8 * (double)traits->rows;
}

void stage_estimate_adopted(const struct variant *variant, const struct traits *traits, struct work *work)
{
    count_staging(variant, traits, -1, work);
}
