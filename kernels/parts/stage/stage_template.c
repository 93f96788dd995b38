/* Both directions gather, so that each thread writes whole cache lines of its own. */
#include "kernels/base/team.h"
#include "kernels/parts/stage/stage.h"
#include "kernels/simd/output.h"

/* The matrix has pushed the vectors out of the cache since the last call, so the first touch of each line
 * goes to memory. */
INLINE void prefetch_picks(const scalar *vector, const int32_t *source, int64_t position, int64_t end)
{
    enum { PICKS_AHEAD = 192, INTO_SECOND_LEVEL = 2 };
    if (position + PICKS_AHEAD + VEC_WIDTH <= end)
        FOR_EACH_LANE (lane, VEC_WIDTH)
            __builtin_prefetch(vector + source[position + PICKS_AHEAD + lane], 0, INTO_SECOND_LEVEL);
}

/* staged[j] = scale[j] x[source[j]] */
void TEMPLATE(stage_input)(const void *format, int64_t task, const struct product *product)
{
    const struct staging staging = *(const struct staging *)format;
    const scalar *x = product->x;
    const scalar *scale = staging.scale;
    scalar *staged = staging.staged;
    int64_t col = share_start(staging.count, task, staging.tasks);
    int64_t end = share_start(staging.count, task + 1, staging.tasks);
    for (; col + VEC_WIDTH <= end; col += VEC_WIDTH) {
        if (staging.source)
            prefetch_picks(x, staging.source, col, end);
        vec entries = staging.source ? vec_pick(x, staging.source + col, 4) : vec_load(x + col);
        vec_store(staged + col, scale ? vec_multiply(vec_load(scale + col), entries) : entries);
    }
    for (; col < end; col++) {
        scalar entry = x[staging.source ? staging.source[col] : col];
        staged[col] = scale ? scalar_multiply(scale[col], entry) : entry;
    }
}

/* y[i] = alpha staged[source[i]] + beta y[i] */
void TEMPLATE(stage_output)(const void *format, int64_t task, const struct product *product)
{
    const struct staging staging = *(const struct staging *)format;
    const scalar *staged = staging.staged;
    struct output out = output_of(product);
    int64_t row = share_start(staging.count, task, staging.tasks);
    int64_t end = share_start(staging.count, task + 1, staging.tasks);
    for (; row + VEC_WIDTH <= end; row += VEC_WIDTH) {
        prefetch_picks(staged, staging.source, row, end);
        put_vec(out, row, vec_pick(staged, staging.source + row, 4));
    }
    for (; row < end; row++)
        put_row(out, row, staged[staging.source[row]]);
}

/* Row j of the staged panel, which is LANES wide and starts a cache line, is row source[j] of X. */
void TEMPLATE(stage_panel)(const void *format, int64_t task, const struct product *product)
{
    const struct staging staging = *(const struct staging *)format;
    const struct product in = *product;
    scalar *staged = staging.staged;
    int64_t places[LANES];
    FOR_EACH_LANE (lane, LANES)
        places[lane] = (lane < in.vectors ? lane : 0) * in.x_vector_stride;
    int64_t end = share_start(staging.count, task + 1, staging.tasks);
    for (int64_t col = share_start(staging.count, task, staging.tasks); col < end; col++) {
        enum { ROWS_AHEAD = 16, VECTOR_ENTRIES_AHEAD = 64 };
        const scalar *row =
            (const scalar *)in.x + (staging.source ? staging.source[col] : col) * in.x_row_stride;
        if (staging.source)
            __builtin_prefetch((const scalar *)in.x + staging.source[col + ROWS_AHEAD] * in.x_row_stride);
        else
            __builtin_prefetch(row + places[col % LANES] + VECTOR_ENTRIES_AHEAD * in.x_row_stride);
        FOR_EACH_VEC (v, LANES) {
            bool whole = in.x_vector_stride == 1 && in.vectors == LANES;
            vec entries = whole ? vec_load(row + v * VEC_WIDTH) : vec_pick(row, places + v * VEC_WIDTH, 8);
            vec_store(staged + col * LANES + v * VEC_WIDTH, entries);
        }
    }
}
