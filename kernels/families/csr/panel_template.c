/* Y[i, :] = alpha sum_k values[k] X[col_idx[k], :] + beta Y[i, :] */
#include "kernels/base/numbers.h"
#include "kernels/families/csr/panel.h"
#include "kernels/simd/panel_rows.h"

/* What a loop is compiled for. The usual case has constants; the others share one loop that tests them. */
struct shape {
    int index_bytes;
    bool ones;
    bool whole; /* the panel has LANES vectors */
    bool prefetch;
};

struct panel {
    const scalar *x; /* less the base */
    int64_t stride;
    const void *col_idx;
    const scalar *values;
    int64_t last_entry;
    int64_t vectors;
};

INLINE void add_entry(struct shape shape, const struct panel *panel, int64_t entry, vec sums[VECS])
{
    enum { ENTRIES_AHEAD = 48 };
    if (shape.prefetch) {
        int64_t ahead =
            index_load(panel->col_idx, min64(entry + ENTRIES_AHEAD, panel->last_entry), shape.index_bytes);
        const scalar *row = panel->x + ahead * panel->stride;
        __builtin_prefetch(row);
        __builtin_prefetch(row + LANES - 1);
    }
    const scalar *row = panel->x + index_load(panel->col_idx, entry, shape.index_bytes) * panel->stride;
    FOR_EACH_VEC (v, LANES) {
        vec x = load_panel_vec(shape.whole, row, panel->vectors, v);
        sums[v] += shape.ones ? x : vec_multiply(vec_splat(panel->values[entry]), x);
    }
}

INLINE void sum_row(struct shape shape, const struct panel *panel, bool in_order, int64_t entry, int64_t end,
                    vec sums[VECS])
{
    enum { LONG_ROW = 16 };
    FOR_EACH_VEC (v, LANES)
        sums[v] = vec_zero();
    /* Short rows overlap with each other; a long one needs a second chain to hide the latency of adding. */
    if (VECS <= 2 && end - entry >= LONG_ROW && !in_order) {
        vec others[VECS];
        FOR_EACH_VEC (v, LANES)
            others[v] = vec_zero();
        for (; entry + 2 <= end; entry += 2) {
            add_entry(shape, panel, entry, sums);
            add_entry(shape, panel, entry + 1, others);
        }
        FOR_EACH_VEC (v, LANES)
            sums[v] += others[v];
    }
    for (; entry < end; entry++)
        add_entry(shape, panel, entry, sums);
}

INLINE void multiply_rows(struct shape shape, const struct panel_format *shared, int64_t task,
                          const struct product *product)
{
    enum { ROWS_AHEAD = 16 };
    const struct panel_format format = *shared;
    const struct product in = *product;
    const struct panel panel = {(const scalar *)in.x - format.a.base * in.x_row_stride,
                                in.x_row_stride,
                                format.a.col_idx,
                                format.a.values,
                                format.a.nnz - 1,
                                in.vectors};
    const struct output out = output_of(product);
    int64_t end_row = csr_split(&format.a, task + 1, format.tasks, 3);
    for (int64_t row = csr_split(&format.a, task, format.tasks, 3); row < end_row; row++) {
        int64_t first = csr_start(&format.a, row);
        if (shape.prefetch) {
            int64_t ahead = format.y_rows ? format.y_rows[row + ROWS_AHEAD] : row + 4L * ROWS_AHEAD;
            __builtin_prefetch(out.y + ahead * in.y_row_stride + row % LANES * in.y_vector_stride);
            prefetch_stream(panel.values + first);
            prefetch_stream((const char *)panel.col_idx + first * shape.index_bytes);
        }
        vec sums[VECS];
        sum_row(shape, &panel, format.in_order, first, csr_start(&format.a, row + 1), sums);
        put_panel_row(shape.whole, out, &in, format.y_rows ? format.y_rows[row] : row, sums);
    }
}

void TEMPLATE(csr_panel)(const void *format, int64_t task, const struct product *product)
{
    const struct panel_format *panels = format;
    struct shape shape = {panels->a.wide_col ? 8 : 4, !panels->a.values, product->vectors == LANES,
                          panels->prefetch};
    if (shape.index_bytes == 8 || shape.ones || !shape.whole)
        multiply_rows(shape, panels, task, product);
    else if (shape.prefetch)
        multiply_rows((struct shape){4, false, true, true}, panels, task, product);
    else
        multiply_rows((struct shape){4, false, true, false}, panels, task, product);
}
