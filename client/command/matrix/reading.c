#include "client/command/cli/allowance.h"
#include "client/command/cli/output.h"

#include <omp.h>
#include <unistd.h>

const char about_files[] =
    "FILE is Matrix Market, Harwell- or Rutherford-Boeing, SciPy .npz, PETSc binary, METIS, an edge list or "
    "table of triplets, or a SuiteSparse bundle; plain or under gzip, bzip2, xz or zstd. '-' is standard "
    "input.";

/* One line on a terminal, which appears once a read has taken a while and is wiped before anything else. */
struct meter {
    double due_seconds;
    bool shown;
};

#define FIRST_SHOWN_SECONDS 0.5
#define REDRAWN_SECONDS 0.1

static void show_progress(void *context, const struct read_progress *progress)
{
    struct meter *meter = context;
    double now = omp_get_wtime();
    if (now < meter->due_seconds)
        return;
    *meter = (struct meter){now + REDRAWN_SECONDS, true};
    if (progress->total_bytes > 0)
        fprintf(stderr, "\rspmv: reading, %.0f%% of %s\033[K",
                100.0 * (double)progress->done_bytes / (double)progress->total_bytes,
                spell_bytes(progress->total_bytes).text);
    else
        fprintf(stderr, "\rspmv: reading, %s so far\033[K", spell_bytes(progress->done_bytes).text);
}

static void wipe(struct meter *meter)
{
    if (meter && meter->shown) {
        fputs("\r\033[K", stderr);
        meter->shown = false;
    }
}

static void warn(void *context, const char *message)
{
    wipe(context);
    say("warning: %s", message);
}

bool check_readable(const char *const *paths, struct error *error)
{
    for (; *paths; paths++)
        if (!is_dash(*paths) && access(*paths, R_OK) != 0)
            return FAIL(error, ERROR_SYSTEM, "%s: %m", *paths);
    return true;
}

bool read_matrix_file(struct matrix *matrix, const char *path, const struct invocation *invocation,
                      struct error *error)
{
    struct meter meter = {.due_seconds = omp_get_wtime() + FIRST_SHOWN_SECONDS};
    struct read_options options = invocation->reading;
    options.warn = warn;
    options.context = &meter;
    options.progress = !invocation->quiet && isatty(STDERR_FILENO) ? show_progress : NULL;
    options.threads = invocation->common.threads;
    allowance_lift();
    bool ok = matrix_read(matrix, path, &options, error);
    allowance_impose(invocation, ok ? &matrix->csr : NULL);
    wipe(&meter);
    return ok;
}

bool read_vector_file(struct vector *vector, const char *path, int64_t length, bool matrix_is_complex,
                      struct error *error)
{
    struct read_options options = {
        .warn = warn, .vector_length = length, .matrix_is_complex = matrix_is_complex};
    return vector_read(vector, path, &options, error);
}
