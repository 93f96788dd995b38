/* The layout is in block.h. A lane is a row of the group. */
#include "kernels/families/block/block.h"
#include "kernels/simd/output.h"

struct walk {
    const scalar *x;
    struct values values;
    const uint32_t *cols;
    int64_t slot;
    int64_t row; /* the group's first */
    bool prefetch;
};

INLINE void prefetch_block(enum stream stream, const struct walk *walk, int64_t slots)
{
    int64_t slots_per_line = CACHE_LINE_BYTES / (int64_t)(stream == STREAM_SINGLE ? 4 : sizeof(scalar));
    int64_t lines = divide_up(slots, slots_per_line);
    if (!SELDOM(walk->prefetch))
        return;
    __builtin_prefetch(walk->x + walk->cols[BLOCKS_AHEAD - 1]);
    FOR_EACH_LANE (line, lines)
        prefetch_values(stream, walk->values, walk->slot + line * slots_per_line);
}

/* sums += one column of a block, times x. `lanes` is a constant that is at least `height`. */
INLINE void add_column(enum stream stream, int lanes, int64_t height, struct walk *walk, scalar x,
                       vec sums[VECS])
{
    int64_t slot = slot_or_row(stream, walk->values, walk->slot, walk->row);
    FOR_EACH_VEC (v, lanes)
        sums[v] = vec_fused(decode_vec(stream, walk->values, slot + v * VEC_WIDTH), vec_splat(x), sums[v]);
    walk->slot += height;
}

/* Columns go to CHAINS sums in turn, so that the latency of one addition is not the limit. */
enum { CHAINS = VECS <= 2 ? 4 : 1 };

INLINE void sum_group(enum stream stream, int lanes, int64_t height, int width, struct walk *walk,
                      int64_t blocks, vec sums[VECS])
{
    vec chains[CHAINS][VECS];
    FOR_EACH_LANE (chain, CHAINS)
        FOR_EACH_VEC (v, LANES)
            chains[chain][v] = vec_zero();
    const uint32_t *end = walk->cols + blocks;
    while (width == 1 && walk->cols + CHAINS <= end) {
        prefetch_block(stream, walk, (int64_t)CHAINS * lanes);
        FOR_EACH_LANE (chain, CHAINS)
            add_column(stream, lanes, height, walk, walk->x[*walk->cols++], chains[chain]);
    }
    while (walk->cols < end) {
        const scalar *x = walk->x + *walk->cols++;
        prefetch_block(stream, walk, (int64_t)width * lanes);
        FOR_EACH_LANE (col, width)
            add_column(stream, lanes, height, walk, x[col], chains[col % CHAINS]);
    }
    FOR_EACH_VEC (v, LANES) {
        sums[v] = chains[0][v];
        FOR_EACH_LANE (chain, CHAINS - 1)
            sums[v] += chains[chain + 1][v];
    }
}

/* For each block B at (i, j): y[i..] += alpha B x[j..] and y[j..] += alpha B^T x[i..]. */
INLINE void add_mirrored(enum stream stream, int size, struct walk *walk, int64_t blocks, struct output out)
{
    scalar row_x[LANES];
    scalar sums[LANES] = {0};
    FOR_EACH_LANE (lane, size)
        row_x[lane] = walk->x[walk->row + lane];
    for (const uint32_t *end = walk->cols + blocks; walk->cols < end; walk->cols++) {
        prefetch_block(stream, walk, (int64_t)size * size);
        FOR_EACH_LANE (offset, size) {
            int64_t col = *walk->cols + offset;
            scalar x = walk->x[col];
            scalar column_sum = 0;
            FOR_EACH_LANE (lane, size) {
                scalar value = decode_scalar(stream, walk->values, walk->slot++);
                sums[lane] = scalar_fused(value, x, sums[lane]);
                column_sum = lane == 0 ? scalar_multiply(value, row_x[0])
                                       : scalar_fused(value, row_x[lane], column_sum);
            }
            out.y[col] = scalar_fused(out.alpha, column_sum, out.y[col]);
        }
    }
    FOR_EACH_LANE (lane, size)
        out.y[walk->row + lane] += scalar_multiply(out.alpha, sums[lane]);
}

INLINE void multiply_part(enum stream stream, int size, const struct block_format *format, int64_t part,
                          const struct product *product)
{
    const struct output out = output_of(product);
    const struct block_cursor start = format->part_starts[part];
    struct walk walk = {product->x, format->values,      format->cols + start.block,
                        start.slot, format->parts[part], format->prefetch};
    const struct group *group = format->groups + start.group;
    int64_t end = format->parts[part + 1];
    for (; walk.row < end; group++) {
        int64_t height = size > 1 ? (uint32_t)size : group->height_or_mirrored;
        vec sums[VECS];
        if (size > 1)
            sum_group(stream, size, height, size, &walk, group->blocks, sums);
        else if (VECS > 1 && height <= LANES / 2)
            sum_group(stream, LANES / 2, height, 1, &walk, group->blocks, sums);
        else
            sum_group(stream, LANES, height, 1, &walk, group->blocks, sums);
        if (SELDOM(walk.prefetch)) {
            prefetch_stream(out.y + walk.row);
            prefetch_stream(walk.cols);
        }
        put_first_lanes(out, walk.row, min64(height, end - walk.row), sums);
        if (size > 1 && group->height_or_mirrored > 0)
            add_mirrored(stream, size, &walk, group->height_or_mirrored, out);
        walk.row += height;
    }
}

INLINE void choose_size(enum stream stream, const struct block_format *format, int64_t part,
                        const struct product *product)
{
    /* clang-format off */
    switch (format->size) {
    case 1: multiply_part(stream, 1, format, part, product); break;
    case 2: multiply_part(stream, 2, format, part, product); break;
    case 3: multiply_part(stream, 3, format, part, product); break;
    case 4: multiply_part(stream, 4, format, part, product); break;
    case 5: multiply_part(stream, 5, format, part, product); break;
    case 6: multiply_part(stream, 6, format, part, product); break;
    case 7: multiply_part(stream, 7, format, part, product); break;
    default: multiply_part(stream, 8, format, part, product); break;
    }
    /* clang-format on */
}

void TEMPLATE(block_task)(const void *format, int64_t task, const struct product *product)
{
    const struct block_format *blocks = format;
    if (blocks->values.stream == STREAM_NONE)
        multiply_part(STREAM_NONE, 1, blocks, task, product);
    else if (blocks->values.stream == STREAM_ROW)
        multiply_part(STREAM_ROW, 1, blocks, task, product);
    else if (is_read_as(blocks->values.stream, STREAM_SINGLE))
        choose_size(STREAM_SINGLE, blocks, task, product);
    else
        choose_size(STREAM_FULL, blocks, task, product);
}
