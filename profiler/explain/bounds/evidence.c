/* The bounds of Elafrou et al., Section III-B. */
#include "profiler/explain/bounds/steps.h"

#include "kernels/base/arena.h"
#include "kernels/base/numbers.h"
#include "profiler/core/measure/quantile.h"

#include <math.h>
#include <stdlib.h>

/* A line of x that no entry refers to is never loaded. */
static bool count_x_elements(const struct csr *a, int64_t *elements)
{
    int line_bits = __builtin_ctzll(CACHE_LINE_BYTES / value_bytes(a->value_type));
    struct arena memory = {0};
    int64_t words = (a->cols >> line_bits) / 64 + 1, lines = 0;
    uint64_t *used = arena_alloc(&memory, words, sizeof *used);
    if (!used)
        return false;
    for (int64_t entry = 0; entry < a->nnz; entry++) {
        uint64_t line = (uint64_t)csr_col(a, entry) >> line_bits, bit = UINT64_C(1) << line % 64;
        if (!(used[line / 64] & bit)) {
            used[line / 64] |= bit;
            lines++;
        }
    }
    arena_release(&memory);
    *elements = min64(a->cols, lines << line_bits);
    return true;
}

bool evidence_gather(struct bounds_evidence *evidence, const struct csr *a, int threads, struct error *error)
{
    double nnz = (double)a->nnz;
    *evidence = (struct bounds_evidence){.operations = (value_is_complex(a->value_type) ? 8 : 2) * nnz,
                                         .threads = threads};
    if (!count_x_elements(a, &evidence->x_elements))
        return fail_for_memory(error);
    evidence->index_bytes = nnz * (a->wide_col ? 8 : 4) + (double)(a->rows + 1) * (a->wide_ptr ? 8 : 4);
    evidence->csr_bytes =
        evidence->index_bytes + ((a->values ? nnz : 0) + (double)(a->rows + evidence->x_elements)) *
                                    (double)value_bytes(a->value_type);
    for (int part = 0; part < threads; part++) {
        int64_t first_row = csr_split(a, part, threads, 0), end_row = csr_split(a, part + 1, threads, 0);
        evidence->parts[part] =
            (struct thread_part){.first_row = first_row,
                                 .rows = end_row - first_row,
                                 .entries = csr_start(a, end_row) - csr_start(a, first_row)};
    }
    return true;
}

struct spread bounds_spread(const struct bounds_evidence *evidence)
{
    int count = evidence->threads;
    double seconds[THREADS_MAX];
    for (int i = 0; i < count; i++)
        seconds[i] = evidence->parts[i].seconds;
    double median = median_of(seconds, count); /* which sorts them */
    return (struct spread){seconds[0], median, seconds[count - 1]};
}

struct bounds evidence_conclude(struct bounds_evidence *evidence, struct bound_times times)
{
    double operations = evidence->operations;
    struct spread spread = bounds_spread(evidence);
    /* A loop that does less than another can be slower only by accident. */
    times.stream_seconds = fmin(times.stream_seconds, times.csr_seconds);
    evidence->bytes_per_second = evidence->csr_bytes / times.stream_seconds;
    struct bounds bounds = {.csr = operations / times.csr_seconds};
    bounds.latency = fmax(bounds.csr, operations / times.regular_seconds);
    bounds.compute = fmax(bounds.latency, operations / times.direct_seconds);
    /* As a ratio, so that the cost of starting a team is not mistaken for imbalance. The median thread may
     * have nothing to do, but no team gains more than its size. */
    bounds.imbalance = bounds.csr * fmin(evidence->threads, spread.slowest_seconds / spread.median_seconds);
    bounds.bandwidth = operations / times.stream_seconds;
    bounds.peak = operations * evidence->bytes_per_second / (evidence->csr_bytes - evidence->index_bytes);
    return bounds;
}
