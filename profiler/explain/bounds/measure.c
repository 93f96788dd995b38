/* The bounds by timing csr/plain and the loops that stand in for it. */
#include "profiler/explain/bounds/steps.h"

#include "kernels/base/team_watch.h"

#include <math.h>

struct study {
    const struct csr *a;
    struct csr regular; /* as many indices are streamed, but they lead through x in order */
    const struct request *request;
    struct workbench workbench;
    double seconds; /* for each timing */
    int turn;       /* thread t times part t + turn */
    struct bounds_evidence *evidence;
};

/* Lowers `seconds` to the time, if that is less. */
static bool time_plain(const struct study *study, const struct csr *a, int threads,
                       const struct workbench *workbench, double *seconds)
{
    struct problem problem = {
        .traits = &study->request->traits, .isas = study->request->share.isas, .threads = threads};
    struct kernel *kernel = kernel_create(a, &csr_plain, &problem, NULL, NULL);
    if (!kernel)
        return false;
    *seconds = fmin(*seconds, timing_measure(kernel, workbench, study->seconds));
    kernel_destroy(kernel);
    return true;
}

/* The rows of a wide matrix would reach too little of x, and the traffic saved would pass for latency. */
static bool point_in_order(void *context, int64_t first_row, int64_t end_row)
{
    const struct study *study = context;
    const struct csr *a = &study->regular;
    int64_t x_elements = study->evidence->x_elements;
    double step = (double)(x_elements - 1) / (double)a->nnz;
    for (int64_t row = first_row; row < end_row; row++) {
        for (int64_t entry = csr_start(a, row), end = csr_start(a, row + 1); entry < end; entry++) {
            int64_t column = x_elements > a->rows ? (int64_t)((double)entry * step) : own_column(a, row);
            index_set((void *)a->col_idx, a->wide_col, entry, column + a->base);
        }
    }
    return true;
}

/* All threads do this at once, so they compete for memory as in a whole multiply. */
static bool time_part(void *context, int64_t thread)
{
    const struct study *study = context;
    const struct csr *a = study->a;
    struct thread_part *part = &study->evidence->parts[(thread + study->turn) % study->evidence->threads];
    if (study->turn == 0)
        part->seconds = INFINITY;

    /* csr/plain follows row pointers wherever they start. */
    struct csr rows = *a;
    rows.rows = part->rows;
    rows.row_ptr = (const char *)a->row_ptr + part->first_row * (a->wide_ptr ? 8 : 4);
    struct product product = *(const struct product *)study->workbench.operands;
    struct workbench workbench = study->workbench;
    workbench.operands = &product;
    product.y = (char *)product.y + part->first_row * (int64_t)value_bytes(a->value_type);
    return time_plain(study, &rows, 1, &workbench, &part->seconds);
}

/* Each part runs on two threads in turn, so that a core that other work slows is not blamed on the matrix. */
static bool time_parts(struct study *study)
{
    int threads = study->evidence->threads;
    bool insisted = team_insist(true); /* one thread alone would meet no competition for memory */
    bool timed = true;
    for (int turn = 0; timed && turn < 2; turn++, study->turn++)
        timed = team_run(team_size(threads), threads, time_part, study);
    team_insist(insisted);
    return timed;
}

static bool time_round(struct study *study, struct bound_times *times)
{
    const struct csr *a = study->a;
    const struct workbench *workbench = &study->workbench;
    int threads = study->evidence->threads;
    times->direct_seconds =
        fmin(times->direct_seconds, direct_measure(a, threads, workbench, study->seconds));
    times->stream_seconds = fmin(times->stream_seconds, traffic_measure(a, study->evidence->x_elements,
                                                                        threads, workbench, study->seconds));
    if (!time_plain(study, a, threads, workbench, &times->csr_seconds) ||
        !time_plain(study, &study->regular, threads, workbench, &times->regular_seconds))
        return false;
    if (threads > 1)
        return time_parts(study);
    study->evidence->parts[0].seconds = times->csr_seconds;
    return true;
}

bool bounds_measure(struct bounds *bounds, struct bounds_evidence *evidence, const struct csr *a,
                    const struct request *request, double seconds, struct error *error)
{
    enum { TIMINGS_PER_ROUND = 6, ROUNDS_MAX = 3 };
    static const double round_seconds = 0.1;
    int threads = request->share.threads;
    *bounds = (struct bounds){0};
    if (!evidence_gather(evidence, a, threads, error))
        return false;
    if (a->nnz == 0)
        return true;

    /* The classes rest on ratios. Taking turns lets a node whose speed drifts treat each loop alike. */
    int rounds = (int)fmin(ROUNDS_MAX, 1 + seconds / round_seconds);
    struct study study = {.a = a,
                          .regular = *a,
                          .request = request,
                          .seconds = seconds / rounds / TIMINGS_PER_ROUND,
                          .evidence = evidence};
    bool timed = workbench_open(&study.workbench, a, &(struct problem){.threads = threads}, NULL);
    study.regular.col_idx = arena_alloc(&study.workbench.memory, a->nnz, a->wide_col ? 8 : 4);
    timed = timed && study.regular.col_idx && csr_scan(a, threads, point_in_order, &study);
    struct bound_times times = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int round = 0; timed && round < rounds; round++)
        timed = time_round(&study, &times);
    arena_release(&study.workbench.memory);
    if (!timed)
        return fail_for_memory(error);
    *bounds = evidence_conclude(evidence, times);
    return true;
}
