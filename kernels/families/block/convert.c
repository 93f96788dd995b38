#include "kernels/base/structure.h"
#include "kernels/families/block/block.h"
#include "kernels/families/block/find.h"
#include "kernels/families/sell/sell.h"

/* While the format has no arrays, the functions that append only count. */
struct build {
    const struct conversion *conversion;
    struct block_format *format;
    uint8_t *taken; /* for square blocks */
};

static struct group append_rows_alike(const struct build *build, int64_t row, int64_t end_row,
                                      struct block_cursor *at)
{
    const struct csr a = build->conversion->a;
    const struct coder coder = build->conversion->coder;
    const struct block_format format = *build->format;
    int height = csr_rows_alike(&a, row, min64(LANES, end_row - row));
    int64_t first = csr_start(&a, row);
    int64_t length = csr_length(&a, row);
    for (int64_t i = 0; format.cols && i < length; i++) {
        format.cols[at->block + i] = csr_col(&a, first + i);
        for (int lane = 0; lane < height; lane++)
            coder_put(&coder, format.values.slots, at->slot + i * height + lane, &a,
                      first + lane * length + i);
    }
    at->block += length;
    at->slot += length * height;
    return (struct group){length, height};
}

static void write_block(const struct build *build, const struct block_walk *walk,
                        const struct block_cursor *at)
{
    const struct block_format *format = build->format;
    int64_t slot = at->slot;
    format->cols[at->block] = walk->col;
    for (int offset = 0; offset < format->size; offset++)
        for (int lane = 0; lane < format->size; lane++)
            coder_put(&build->conversion->coder, format->values.slots, slot++, walk->a,
                      walk->entries[lane] + offset);
}

/* Appends either the group's mirrored blocks or its others, and returns how many. */
static uint32_t append_squares(const struct build *build, int64_t part, int64_t row, bool mirrored,
                               struct block_cursor *at)
{
    const struct block_format *format = build->format;
    uint32_t count = 0;
    for (struct block_walk walk = block_walk_start(&build->conversion->a, row, format->size);
         block_walk_next(&walk);) {
        bool paired = format->symmetric && walk.col != row && walk.col >= format->parts[part] &&
                      walk.col < format->parts[part + 1];
        for (int lane = 0; lane < format->size && !format->cols; lane++)
            memset(build->taken + walk.entries[lane], 1, format->size);
        if (paired != mirrored || (paired && walk.col > row))
            continue;
        if (format->cols)
            write_block(build, &walk, at);
        at->block++;
        at->slot += (int64_t)format->size * format->size;
        count++;
    }
    return count;
}

/* While the format has no arrays, this leaves the part's sizes where its end belongs. */
static bool lay_out_part(void *context, int64_t part)
{
    const struct build *build = context;
    struct block_format *format = build->format;
    struct block_cursor at = format->cols ? format->part_starts[part] : (struct block_cursor){0};
    int64_t end = format->parts[part + 1];
    for (int64_t row = format->parts[part], height = 0; row < end; row += height, at.group++) {
        struct group group = {0};
        if (format->size == 1)
            group = append_rows_alike(build, row, end, &at);
        else
            group.blocks = append_squares(build, part, row, false, &at);
        if (format->symmetric)
            group.height_or_mirrored = append_squares(build, part, row, true, &at);
        height = format->size == 1 ? (int)group.height_or_mirrored : format->size;
        if (format->cols)
            format->groups[at.group] = group;
    }
    if (!format->cols)
        format->part_starts[part + 1] = at;
    return true;
}

static bool allocate_arrays(struct conversion *conversion, struct block_format *format)
{
    struct block_cursor end = {0};
    for (int part = 1; part <= conversion->threads; part++) {
        struct block_cursor size = format->part_starts[part];
        end = (struct block_cursor){end.group + size.group, end.block + size.block, end.slot + size.slot};
        format->part_starts[part] = end;
    }
    if (!conversion_values(conversion, end.slot, &format->values))
        return false;
    format->cols =
        conversion_array(conversion, ARRAY_COLUMN_INDICES, end.block + BLOCKS_AHEAD, sizeof *format->cols);
    format->groups = conversion_array(conversion, ARRAY_ROW_POINTERS, end.group, sizeof *format->groups);
    return format->cols && format->groups;
}

bool block_convert(struct conversion *conversion)
{
    int size = conversion->variant.own[BLOCK_SIDE];
    int parts = conversion->threads;
    if (size > 1 && !conversion_sort_rows(conversion))
        return false;
    struct block_format *format = conversion_note(conversion, 1, sizeof *format);
    if (!format)
        return false;
    *format = (struct block_format){
        .size = size,
        .prefetch = conversion->variant.prefetch,
        .symmetric = conversion->variant.symmetric,
        .parts = conversion_parts(conversion, parts, 3, size),
        .part_starts = conversion_note(conversion, parts + 1, sizeof *format->part_starts),
    };
    struct build build = {conversion, format,
                          conversion_scratch(conversion, size > 1 ? conversion->a.nnz : 0, 1)};
    if (!format->parts || !format->part_starts || !build.taken)
        return false;
    conversion_run(conversion, parts, lay_out_part, &build);
    if (!allocate_arrays(conversion, format))
        return false;
    conversion_run(conversion, parts, lay_out_part, &build);
    conversion_add_phase(conversion, (struct phase){TASK(block_task, conversion), format, .tasks = parts});
    return size == 1 || sell_add_remainder(conversion, build.taken, format->parts);
}
