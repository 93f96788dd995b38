/* The layout is in runs.h. x is zero in the lanes that a run lacks. */
#include "kernels/families/runs/runs.h"
#include "kernels/simd/output.h"

INLINE void add_run(enum stream stream, enum run_kind kind, const struct runs *format, const scalar *x,
                    int64_t run, int64_t row, vec sums[VECS])
{
    unsigned mask = format->masks[run];
    const scalar *from = x + format->cols[run];
    int64_t slot = slot_or_row(stream, format->values, run * LANES, row);
    if (SELDOM(format->prefetch)) {
        prefetch_values(stream, format->values, slot);
        __builtin_prefetch(x + format->cols[run + RUNS_AHEAD] + LANES - 1);
    }
    FOR_EACH_VEC (v, LANES) {
        unsigned lanes = mask >> v * VEC_WIDTH;
        vec entries = kind == IN_DIAGONAL_RUN ? vec_load_masked(from + v * VEC_WIDTH, lanes)
                                              : vec_keep(vec_splat(*from), lanes);
        if (stream == STREAM_ROW)
            sums[v] = vec_fused(decode_vec(stream, format->values, slot + v * VEC_WIDTH), entries, sums[v]);
        else
            sums[v] += decode_times(stream, format->values, slot + v * VEC_WIDTH, entries);
    }
}

INLINE void multiply_part(enum stream stream, const struct runs *shared, int64_t part,
                          const struct product *product)
{
    const struct runs format = *shared;
    const struct output out = output_of(product);
    const scalar *x = product->x;
    int64_t run = format.first_runs[part];
    int64_t end = format.parts[part + 1];
    for (int64_t row = format.parts[part]; row < end; row += LANES) {
        struct strip strip = format.strips[(uint64_t)row / LANES];
        vec sums[VECS];
        if (SELDOM(format.prefetch))
            prefetch_stream(out.y + row);
        FOR_EACH_VEC (v, LANES)
            sums[v] = vec_zero();
        for (int64_t last = run + strip.diagonal_runs; run < last; run++)
            add_run(stream, IN_DIAGONAL_RUN, &format, x, run, row, sums);
        for (int64_t last = run + strip.column_runs; run < last; run++)
            add_run(stream, IN_COLUMN_RUN, &format, x, run, row, sums);
        put_lanes(out, NULL, row, end - row, sums, LANES);
    }
}

void TEMPLATE(runs_task)(const void *format, int64_t task, const struct product *product)
{
    const struct runs *runs = format;
    WITH_STREAM(runs->values.stream, multiply_part, runs, task, product);
}
