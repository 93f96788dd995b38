/* The layout is in block.h. */
#include "kernels/families/block/block.h"
#include "kernels/simd/output.h"
#include "kernels/simd/wide.h"

/* The constants that a loop is compiled for. */
struct shape {
    enum stream stream;
    int size;
    bool nudges; /* each value, to give its mirror image */
};

struct walk {
    const scalar *x;
    struct values values;
    const uint32_t *cols;
    int64_t block;
    int64_t row;            /* the group's first */
    int64_t own_row;        /* before this, mirror images go to the spill */
    int64_t spill_distance; /* from a row to its place there */
    scalar *spills;
    bool prefetch;
};

/* Returns the block's first slot. */
INLINE int64_t start_block(struct shape shape, const struct walk *walk)
{
    int64_t slots = (int64_t)shape.size * shape.size;
    if (SELDOM(walk->prefetch)) {
        __builtin_prefetch(walk->x + walk->cols[walk->block + BLOCKS_AHEAD]);
        prefetch_values(shape.stream, walk->values, walk->block * slots, slots);
    }
    return walk->block * slots;
}

/* A lane is a row. Columns go to CHAINS sums in turn, so that the latency of one addition is not the limit.
 */
INLINE void sum_blocks(struct shape shape, struct walk *walk, int64_t blocks, vec sums[VECS])
{
    enum { CHAINS = VECS <= 2 ? 4 : 1 };
    vec chains[CHAINS][VECS];
    FOR_EACH_LANE (chain, CHAINS)
        FOR_EACH_VEC (v, LANES)
            chains[chain][v] = vec_zero();
    for (int64_t end = walk->block + blocks; walk->block < end; walk->block++) {
        const scalar *x = walk->x + walk->cols[walk->block];
        int64_t slot = start_block(shape, walk);
        FOR_EACH_LANE (col, shape.size)
            FOR_EACH_VEC (v, shape.size)
                chains[col % CHAINS][v] =
                    vec_fused(decode_vec(shape.stream, walk->values, slot + col * shape.size + v * VEC_WIDTH),
                              vec_splat(x[col]), chains[col % CHAINS][v]);
    }
    FOR_EACH_VEC (v, LANES) {
        sums[v] = chains[0][v];
        FOR_EACH_LANE (chain, CHAINS - 1)
            sums[v] += chains[chain + 1][v];
    }
}

/* Adds the first `count` lanes, or all if there are no more. A store under a mask could not be forwarded to
 * the next block's load. */
INLINE void add_first_lanes(scalar *to, vec v, int64_t count)
{
    if (count >= VEC_WIDTH) {
        vec_add_run(to, v, 0, VEC_WIDTH);
        return;
    }
    if (count & 4)
        vec_add_run(to, v, 0, 4);
    if (count & 2)
        vec_add_run(to + (count & 4), v, count & 4, 2);
    if (count & 1)
        vec_add_run(to + (count & 6), v, count & 6, 1);
}

INLINE scalar *mirrored_row(const struct walk *walk, struct output out, int64_t row)
{
    return row >= walk->own_row ? out.y + row : walk->spills + (row + walk->spill_distance);
}

/* For a block B at (i, j), where a lane is a column: sums += B x[j..] by lanes, and y[j..] += alpha B^T
 * x[i..]. */
INLINE void mirror_block(struct shape shape, const struct walk *walk, struct output out, const vec row_x[],
                         vec sums[][VECS])
{
    int64_t col = walk->cols[walk->block], first = start_block(shape, walk);
    scalar *y = mirrored_row(walk, out, col);
    if (SELDOM(walk->prefetch))
        __builtin_prefetch(mirrored_row(walk, out, walk->cols[walk->block + BLOCKS_AHEAD]));
    FOR_EACH_VEC (v, shape.size) {
        int64_t count = shape.size - v * VEC_WIDTH;
        const scalar *from = walk->x + col + v * VEC_WIDTH;
        vec x = count >= VEC_WIDTH ? vec_load(from) : vec_load_masked(from, (1U << count) - 1);
        vec terms = vec_zero();
        FOR_EACH_LANE (row, shape.size) {
            int64_t slot = first + row * shape.size + v * VEC_WIDTH;
            vec values = decode_vec(shape.stream, walk->values, slot);
            sums[row][v] = vec_fused(values, x, sums[row][v]);
            if (shape.nudges)
                values = vec_nudge(values, walk->values.differences + slot);
            terms = vec_fused(values, row_x[row], terms);
        }
        add_first_lanes(y + v * VEC_WIDTH, vec_scale(out.alpha, terms), count);
    }
}

INLINE void mirror_blocks(struct shape shape, struct walk *walk, int64_t blocks, struct output out)
{
    vec row_x[LANES], sums[LANES][VECS];
    FOR_EACH_LANE (row, shape.size) {
        row_x[row] = vec_splat(walk->x[walk->row + row]);
        FOR_EACH_VEC (v, shape.size)
            sums[row][v] = vec_zero();
    }
    for (int64_t end = walk->block + blocks; walk->block < end; walk->block++)
        mirror_block(shape, walk, out, row_x, sums);
    FOR_EACH_LANE (row, shape.size) {
        scalar sum = vec_lane(sums[row][0], 0);
        FOR_EACH_LANE (col, shape.size - 1)
            sum += vec_lane(sums[row][(col + 1) / VEC_WIDTH], (col + 1) % VEC_WIDTH);
        out.y[walk->row + row] += scalar_multiply(out.alpha, sum);
    }
}

INLINE void multiply_group(struct shape shape, struct walk *walk, struct group group, int64_t end_row,
                           struct output out)
{
    vec sums[VECS];
    sum_blocks(shape, walk, group.blocks, sums);
    if (SELDOM(walk->prefetch)) {
        prefetch_stream(out.y + walk->row);
        prefetch_stream(walk->cols + walk->block);
    }
    put_first_lanes(out, walk->row, min64(shape.size, end_row - walk->row), sums);
    if (group.mirrored > 0 && shape.stream == STREAM_FULL && walk->values.differences)
        mirror_blocks((struct shape){shape.stream, shape.size, true}, walk, group.mirrored, out);
    else if (group.mirrored > 0)
        mirror_blocks(shape, walk, group.mirrored, out);
}

INLINE void multiply_part(enum stream stream, int size, const struct block_format *format,
                          const struct block_part *part, const struct product *product)
{
    const struct output out = output_of(product);
    struct walk walk = {product->x,
                        format->values,
                        format->cols,
                        part->first_block,
                        part->first_row,
                        .own_row = part->first_row,
                        .spill_distance = part->spill_start - part->spill_row,
                        .spills = format->spills,
                        .prefetch = format->prefetch};
    for (const struct group *group = format->groups + walk.row / size; walk.row < part[1].first_row;
         walk.row += size)
        multiply_group((struct shape){stream, size, false}, &walk, *group++, part[1].first_row, out);
}

INLINE void choose_size(enum stream stream, const struct block_format *format, const struct block_part *part,
                        const struct product *product)
{
    /* clang-format off */
    switch (format->size) {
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
    const struct block_part *part = blocks->parts + task;
    if (blocks->spills)
        memset((scalar *)blocks->spills + part->spill_start, 0,
               (part->first_row - part->spill_row) * sizeof(scalar));
    if (is_read_as(blocks->values.stream, STREAM_SINGLE))
        choose_size(STREAM_SINGLE, blocks, part, product);
    else
        choose_size(STREAM_FULL, blocks, part, product);
}

/* A task collects what the later ones left for its rows. */
void TEMPLATE(block_add_spills)(const void *format, int64_t task, const struct product *product)
{
    const struct block_format *blocks = format;
    const struct block_part *own = &blocks->parts[task];
    scalar *y = product->y;
    for (const struct block_part *later = own + 1; later < blocks->parts + blocks->tasks; later++) {
        int64_t row = max64(own->first_row, later->spill_row), end = own[1].first_row;
        const scalar *spill = (const scalar *)blocks->spills + later->spill_start + (row - later->spill_row);
        for (; row + VEC_WIDTH <= end; row += VEC_WIDTH, spill += VEC_WIDTH) {
            prefetch_stream(spill);
            vec_add_run(y + row, vec_load(spill), 0, VEC_WIDTH);
        }
        for (; row < end; row++)
            y[row] += *spill++;
    }
}
