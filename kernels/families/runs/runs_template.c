/* The layout is in runs.h. Under a mask, x is zero in the lanes that a run lacks. Padding that is zero needs
 * the masks only at the ends of x, and to mend a NaN. */
#include "kernels/families/runs/runs.h"
#include "kernels/simd/output.h"

struct walk {
    struct runs format;
    const scalar *x;
    int64_t row;
};

INLINE void add_run(enum stream stream, enum run_kind kind, bool masked, const struct walk *walk, int64_t run,
                    vec sums[VECS])
{
    const struct runs *format = &walk->format;
    const scalar *from = walk->x + format->cols[run];
    int64_t slot = slot_or_row(stream, format->values, run * LANES, walk->row);
    if (SELDOM(format->prefetch)) {
        prefetch_values(stream, format->values, slot, LANES);
        __builtin_prefetch(walk->x + format->cols[run + RUNS_AHEAD] + LANES - 1);
    }
    FOR_EACH_VEC (v, LANES) {
        unsigned lanes = masked ? format->masks[run] >> v * VEC_WIDTH : 0;
        vec entries;
        if (kind == IN_DIAGONAL_RUN)
            entries = masked ? vec_load_masked(from + v * VEC_WIDTH, lanes) : vec_load(from + v * VEC_WIDTH);
        else
            entries = masked ? vec_keep(vec_splat(*from), lanes) : vec_splat(*from);
        sums[v] += decode_times(stream, format->values, slot + v * VEC_WIDTH, entries);
    }
}

INLINE void sum_strip(enum stream stream, bool masked, const struct walk *walk, struct strip strip,
                      int64_t run, vec sums[VECS])
{
    FOR_EACH_VEC (v, LANES)
        sums[v] = vec_zero();
    for (int64_t last = run + strip.diagonal_runs; run < last; run++)
        add_run(stream, IN_DIAGONAL_RUN, masked, walk, run, sums);
    for (int64_t last = run + strip.column_runs; run < last; run++)
        add_run(stream, IN_COLUMN_RUN, masked, walk, run, sums);
}

INLINE void multiply_part(enum stream stream, const struct runs *format, int64_t part,
                          const struct product *product)
{
    struct walk walk = {*format, product->x, format->parts[part]};
    const struct output out = output_bypassing(product, format->bypass);
    for (int64_t run = format->first_runs[part], end = format->parts[part + 1]; walk.row < end;
         walk.row += LANES) {
        struct strip strip = walk.format.strips[(uint64_t)walk.row / LANES];
        bool unmasked = stream_pads_with_zeros(stream) && !strip.overhangs;
        vec sums[VECS];
        if (SELDOM(walk.format.prefetch) && !out.bypasses)
            prefetch_stream(out.y + walk.row);
        if (unmasked)
            sum_strip(stream, false, &walk, strip, run, sums);
        if (!unmasked || SELDOM(lanes_have_nan(sums, LANES)))
            sum_strip(stream, true, &walk, strip, run, sums);
        run += (int64_t)strip.diagonal_runs + strip.column_runs;
        put_lanes(out, NULL, walk.row, end - walk.row, sums, LANES);
    }
    output_finish(out);
}

void TEMPLATE(runs_task)(const void *format, int64_t task, const struct product *product)
{
    const struct runs *runs = format;
    WITH_STREAM(runs->values.stream, multiply_part, runs, task, product);
}
