/* Whole jobs with a plan that is told no count, beside the same with one that is told. */
#include "profiler/core/measure/quantile.h"
#include "tests/bench/answer.h"
#include "tests/bench/suite.h"

#include <err.h>
#include <math.h>
#include <omp.h>
#include <spmvclient.h>
#include <stdlib.h>

static const int job_calls[] = {10, 20, 50, 100, 300, 1000, 10000};
enum { JOBS = sizeof job_calls / sizeof *job_calls };

static double time_job(const struct workload *workload, int calls, bool told)
{
    const struct csr *a = &workload->matrix;
    spmv_csr matrix = {
        .rows = a->rows, .cols = a->cols, .row_ptr = a->row_ptr, .col_idx = a->col_idx, .values = a->values};
    spmv_options options = SPMV_OPTIONS_INIT;
    options.expected_calls = told ? calls : 1;
    answer_spoil(workload);

    double start = omp_get_wtime();
    spmv_plan *plan = NULL;
    bool done = spmv_plan_create(&plan, &matrix, &options) == SPMV_OK;
    for (int call = 0; done && call < calls; call++)
        done = (told || spmv_plan_improve(plan) == SPMV_OK) &&
               spmv_multiply(plan, 1, workload->x, 0, workload->y) == SPMV_OK;
    double seconds = omp_get_wtime() - start;

    struct error error;
    if (!done || !answer_check(workload, &error))
        errx(EXIT_FAILURE, "%s", done ? error.message : spmv_last_error());
    spmv_plan_destroy(plan);
    return seconds;
}

/* The median of some pairs of runs, of which long jobs need fewer. */
static double slowdown(const struct workload *workload, int calls)
{
    enum { PAIRS_MAX = 5, LONG_JOB = 10000 };
    double ratios[PAIRS_MAX];
    int pairs = calls >= LONG_JOB ? 1 : PAIRS_MAX;
    for (int pair = 0; pair < pairs; pair++) {
        double told_seconds = time_job(workload, calls, true);
        ratios[pair] = time_job(workload, calls, false) / told_seconds;
    }
    return median_of(ratios, pairs);
}

static void print_row(const char *name, const double ratios[JOBS])
{
    printf("%-28.28s", name);
    for (int job = 0; job < JOBS; job++)
        printf("%7.2f", ratios[job]);
    putchar('\n');
}

static void measure(const struct member *member, double ratios[JOBS])
{
    struct matrix matrix;
    struct workload workload;
    struct error error;
    if (!member_read(member, &matrix, &error) || !workload_create(&workload, &matrix.csr, exercises, &error))
        errx(EXIT_FAILURE, "%s: %s", member->name, error.message);
    for (int job = 0; job < JOBS; job++)
        ratios[job] = slowdown(&workload, job_calls[job]);
    workload_free(&workload);
    matrix_free(&matrix);
}

int main(int argc, char **argv)
{
    struct suite suite = {0};
    struct error error;
    if (argc < 2)
        suite_add_generated(&suite);
    else if (!suite_add_path(&suite, argv[1], &error))
        errx(EXIT_FAILURE, "%s", error.message);

    double means[JOBS], worst[JOBS] = {0};
    printf("%-28s", "products");
    for (int job = 0; job < JOBS; job++) {
        printf("%7d", job_calls[job]);
        means[job] = 1;
    }
    putchar('\n');
    for (int i = 0; i < suite.count; i++) {
        double ratios[JOBS];
        measure(&suite.members[i], ratios);
        print_row(suite.members[i].name, ratios);
        for (int job = 0; job < JOBS; job++) {
            means[job] *= pow(ratios[job], 1.0 / suite.count);
            worst[job] = fmax(worst[job], ratios[job]);
        }
    }
    print_row("geometric mean", means);
    print_row("worst", worst);
    free(suite.members);
    return EXIT_SUCCESS;
}
