#include "kernels/base/team.h"
#include "kernels/run/untuned/untuned.h"
#include "kernels/simd/output.h"

INLINE scalar times_entry(const struct csr *a, bool conjugated, int64_t entry, scalar x)
{
    if (!a->values)
        return x;
    scalar value = ((const scalar *)a->values)[entry];
    return scalar_multiply(conjugated ? scalar_conjugate(value) : value, x);
}

void TEMPLATE(untuned_rows)(const void *format, int64_t task, const struct product *product)
{
    const struct untuned untuned = *(const struct untuned *)format;
    const struct csr a = *untuned.a;
    const struct product in = *product;
    const struct output out = output_of(product);
    const scalar *x = in.x;
    int64_t end_row = csr_split(&a, task + 1, untuned.threads, 2);
    for (int64_t row = csr_split(&a, task, untuned.threads, 2); row < end_row; row++) {
        scalar sum = 0;
        for (int64_t entry = csr_start(&a, row), end = csr_start(&a, row + 1); entry < end; entry++)
            sum += times_entry(&a, untuned.conjugated, entry, x[csr_col(&a, entry) * in.x_row_stride]);
        put_row(out, row * in.y_row_stride, sum);
    }
}

INLINE void scatter_rows(struct csr a, bool conjugated, struct product in, struct output out,
                         int64_t first_col, uint64_t cols)
{
    for (int64_t row = 0; row < a.rows; row++) {
        scalar x = ((const scalar *)in.x)[row * in.x_row_stride];
        for (int64_t entry = csr_start(&a, row), end = csr_start(&a, row + 1); entry < end; entry++) {
            int64_t col = csr_col(&a, entry);
            if ((uint64_t)(col - first_col) < cols)
                out.y[col * in.y_row_stride] +=
                    scalar_scale(out.alpha, times_entry(&a, conjugated, entry, x));
        }
    }
}

/* Each task reads all the indices, and scatters into its own range of y alone: no atomics, and no copy of y
 * per thread. */
void TEMPLATE(untuned_columns)(const void *format, int64_t task, const struct product *product)
{
    const struct untuned untuned = *(const struct untuned *)format;
    const struct csr a = *untuned.a;
    const struct product in = *product;
    const struct output out = output_of(product);
    int64_t first_col = share_start(a.cols, task, untuned.threads);
    uint64_t cols = share_start(a.cols, task + 1, untuned.threads) - first_col;
    for (int64_t col = first_col; col < first_col + (int64_t)cols; col++)
        out.y[col * in.y_row_stride] =
            out.beta == 0 ? 0 : scalar_scale(out.beta, out.y[col * in.y_row_stride]);
    /* Compiled twice, so that the usual case tests none of this for each entry. */
    if (a.values && !a.wide_col && a.base == 0 && in.y_row_stride == 1 && !untuned.conjugated)
        scatter_rows(a, false, in, out, first_col, cols);
    else
        scatter_rows(a, untuned.conjugated, in, out, first_col, cols);
}
