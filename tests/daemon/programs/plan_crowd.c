/* plan_crowd PROCESSES: they all plan at the same moment, as the ranks of a job do, each for a matrix of its
 * own. Prints how many multiplied correctly, how many of those had the daemon's advice, and the seconds. */
#include "profiler/core/measure/timing.h"

#include <err.h>
#include <spmvclient.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 20000, ROW_LENGTH = 5, PROCESSES_MAX = 1024 };
enum ending { ENDING_ADVISED, ENDING_ALONE, ENDING_WRONG };

static int32_t row_ptr[ROWS + 1], col_idx[ROWS * ROW_LENGTH];
static double values[ROWS * ROW_LENGTH], x[ROWS], y[ROWS], expected[ROWS];

/* Whole numbers, so that every kernel gives exactly the same product. */
static void build_matrix(int rank)
{
    for (int row = 0; row < ROWS; row++)
        x[row] = row % 13 - 6;
    for (int row = 0, entry = 0; row < ROWS; row_ptr[++row] = entry)
        for (int i = 0; i < ROW_LENGTH; i++, entry++) {
            col_idx[entry] = (row + i * (rank + 1)) % ROWS;
            values[entry] = entry;
            expected[row] += entry * x[col_idx[entry]];
        }
}

static enum ending plan_and_multiply(void)
{
    spmv_csr a = {.rows = ROWS, .cols = ROWS, .row_ptr = row_ptr, .col_idx = col_idx, .values = values};
    spmv_options options = SPMV_OPTIONS_INIT;
    options.expected_calls = 100000;
    options.effort = SPMV_EFFORT_PREDICT;
    options.threads = 1;
    spmv_plan *plan = NULL;
    spmv_plan_info info = SPMV_PLAN_INFO_INIT;
    bool right = spmv_plan_create(&plan, &a, &options) == SPMV_OK &&
                 spmv_multiply(plan, 1, x, 0, y) == SPMV_OK && spmv_plan_get_info(plan, &info) == SPMV_OK;
    spmv_plan_destroy(plan);
    for (int row = 0; row < ROWS; row++)
        right &= y[row] == expected[row];
    return !right ? ENDING_WRONG : info.used_daemon ? ENDING_ADVISED : ENDING_ALONE;
}

/* Returns once every process has closed its copy of the pipe's writing end. */
static void meet(const int ends[2])
{
    char nothing = 0;
    close(ends[1]);
    if (read(ends[0], &nothing, 1) != 0)
        err(EXIT_FAILURE, "read");
}

int main(int argc, char **argv)
{
    int count = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0, barrier[2];
    if (count < 1 || count > PROCESSES_MAX)
        errx(2, "usage: plan_crowd PROCESSES, from 1 to %d", PROCESSES_MAX);
    if (pipe(barrier) != 0)
        err(EXIT_FAILURE, "pipe");
    for (int rank = 0; rank < count; rank++) {
        pid_t child = fork();
        if (child < 0)
            err(EXIT_FAILURE, "fork");
        if (child == 0) {
            build_matrix(rank);
            meet(barrier);
            _exit(plan_and_multiply());
        }
    }
    meet(barrier);
    double start = clock_seconds();
    int advised = 0, alone = 0;
    for (int status = 0; wait(&status) > 0;) {
        advised += WIFEXITED(status) && WEXITSTATUS(status) == ENDING_ADVISED;
        alone += WIFEXITED(status) && WEXITSTATUS(status) == ENDING_ALONE;
    }
    printf("%d %d %.2f\n", advised + alone, advised, clock_seconds() - start);
    return EXIT_SUCCESS;
}
