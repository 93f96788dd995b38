#include "kernels/base/team.h"
#include "kernels/parts/stage/vector_tasks.h"
#include "kernels/simd/output.h"

void TEMPLATE(vector_scale)(const void *format, int64_t task, const struct product *product)
{
    const struct vector_format *rows = format;
    struct output out = output_of(product);
    int64_t end = share_start(rows->rows, task + 1, rows->tasks);
    for (int64_t row = share_start(rows->rows, task, rows->tasks); row < end; row++) {
        for (int64_t vector = 0; vector < product->vectors; vector++) {
            scalar *y = out.y + row * product->y_row_stride + vector * product->y_vector_stride;
            *y = out.beta == 0 ? 0 : scalar_scale(out.beta, *y);
        }
    }
}

/* In LANES chains whatever the instruction set, and unfused. */
static scalar dot_range(const scalar *x, const scalar *y, int64_t row, int64_t end)
{
    vec sums[VECS];
    FOR_EACH_VEC (v, LANES)
        sums[v] = vec_zero();
    for (; row + LANES <= end; row += LANES)
        FOR_EACH_VEC (v, LANES)
            sums[v] += vec_multiply(vec_conjugate(vec_load(x + row + v * VEC_WIDTH)),
                                    vec_load(y + row + v * VEC_WIDTH));
    scalar sum = lanes_sum(sums, LANES);
    for (; row < end; row++)
        sum += scalar_multiply(scalar_conjugate(x[row]), y[row]);
    return sum;
}

void TEMPLATE(vector_dot)(const void *format, int64_t task, const struct product *product)
{
    const struct vector_format *dot = format;
    int64_t end = share_start(dot->blocks, task + 1, dot->tasks);
    for (int64_t block = share_start(dot->blocks, task, dot->tasks); block < end; block++)
        dot->block_sums[block] = dot_range(product->x, product->y, share_start(dot->rows, block, dot->blocks),
                                           share_start(dot->rows, block + 1, dot->blocks));
}

void TEMPLATE(vector_refill)(const void *format, int64_t task, const struct product *product)
{
    enum { SLOTS_AHEAD = 512 };
    const struct refill_format job = *(const struct refill_format *)format;
    const uint32_t *origins = job.refill.origins;
    const scalar *values = product->x;
    scalar *slots = job.refill.slots;
    int64_t end = share_start(job.refill.count, task + 1, job.tasks);
    for (int64_t slot = share_start(job.refill.count, task, job.tasks); slot < end;) {
        /* One lane after another, since each walks a row of its own. */
        prefetch_stream(origins + slot);
        prefetch_stream(slots + slot);
        if (slot + SLOTS_AHEAD + LANES < end)
            __builtin_prefetch(values + origins[slot + SLOTS_AHEAD + (uint64_t)slot / LANES % LANES]);
        for (int64_t last = slot + LANES < end ? slot + LANES : end; slot < last; slot++) {
            if (origins[slot] != 0)
                value_copy_marking_zero(slots, slot, values, origins[slot] - 1, VALUE_TYPE);
        }
    }
}
