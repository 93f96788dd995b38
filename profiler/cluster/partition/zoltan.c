/* Has spmv-zoltan partition the column-net hypergraph. It is a program of its own because Zoltan links MPI.
 */
#include "profiler/cluster/partition/hypergraph.h"
#include "profiler/cluster/partition/steps.h"
#include "profiler/core/host/share.h"
#include "profiler/machine/confine/memory_cap.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define HELPER "spmv-zoltan"

static bool find_helper(char path[PATH_MAX], struct error *error)
{
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof HELPER);
    char *slash = length > 0 ? memrchr(path, '/', length) : NULL;
    if (slash)
        memcpy(slash + 1, HELPER, sizeof HELPER);
    return (slash && access(path, X_OK) == 0) ||
           FAIL(error, ERROR_NOT_APPLICABLE,
                "the objectives connectivity and cut-net need " HELPER
                " beside this program; 'make mpi' builds it where MPI and Zoltan are installed");
}

static bool is_installed(struct error *error)
{
    char path[PATH_MAX];
    return find_helper(path, error);
}

/* Row j of a square matrix owns x[j], so it belongs to net j even without a diagonal entry. That makes the
 * nets' connectivity the volume. */
static void list_pins(struct hypergraph *hypergraph, const struct csr *a)
{
    struct hypergraph_arrays arrays = hypergraph_arrays(hypergraph);
    bool square = a->rows == a->cols;
    int32_t pins = 0;
    for (int32_t row = 0; row < a->rows; row++) {
        arrays.part_of[row] = -1;
        arrays.weights[row] = (int32_t)csr_length(a, row);
        arrays.first_pin[row] = pins;
        if (square)
            arrays.nets[pins++] = row;
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++)
            if (!square || csr_col(a, entry) != row)
                arrays.nets[pins++] = (int32_t)csr_col(a, entry);
    }
    hypergraph->pins = pins;
}

/* Quotes the first line of words that it printed. */
static bool explain_failure(int status, int remarks, struct error *error)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == HYPERGRAPH_EXIT_NO_MEMORY)
        return FAIL(error, ERROR_NO_MEMORY, "Zoltan ran out of memory");
    char text[400] = "";
    ssize_t bytes = pread(remarks, text, sizeof text - 1, 0);
    const char *line = bytes > 0 ? text + strspn(text, "-\n ") : "";
    return FAIL(error, ERROR_SYSTEM, HELPER " ended with %s %d%s%.*s",
                WIFEXITED(status) ? "status" : "signal",
                WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), *line ? ": " : "",
                (int)strcspn(line, "\n"), line);
}

static bool run_helper(int file, int remarks, struct error *error)
{
    char path[PATH_MAX];
    if (!find_helper(path, error))
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = 0, status = 0;
    for (int to = STDIN_FILENO; !failure && to <= STDERR_FILENO; to++)
        failure = posix_spawn_file_actions_adddup2(&actions, to == STDIN_FILENO ? file : remarks, to);
    pid_t process = 0;
    if (!failure)
        failure = posix_spawn(&process, path, &actions, NULL, (char *[]){path, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    /* Where SIGCHLD is ignored there is no status, and the rows' parts tell whether it finished. */
    if (!failure && TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) < 0 && errno != ECHILD)
        failure = errno;
    if (failure)
        return FAIL(error, ERROR_SYSTEM, "cannot run %s: %s", path, strerror(failure));
    return status == 0 || explain_failure(status, remarks, error);
}

static bool split_through(int file, int remarks, const struct csr *a, const struct partition_request *request,
                          int32_t *part_of_row, struct error *error)
{
    size_t bytes = hypergraph_bytes(a->rows, a->nnz + a->rows);
    /* A cap on this process counts neither a shared file nor another process. */
    int64_t spare_bytes =
        memory_usable_bytes(share_free_bytes()) - (int64_t)bytes - a->rows * (int64_t)sizeof *part_of_row;
    struct hypergraph *hypergraph = spare_bytes > 0 && ftruncate(file, (off_t)bytes) == 0
                                        ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                                        : MAP_FAILED;
    if (hypergraph == MAP_FAILED)
        return partition_lacks_memory(error);
    *hypergraph = (struct hypergraph){.layout = HYPERGRAPH_LAYOUT,
                                      .vertices = (int32_t)a->rows,
                                      .parts = request->parts,
                                      .seed = request->seed,
                                      .counts_nets = request->objective == PARTITION_CUT_NET,
                                      .quick = request->quick,
                                      .tolerance = request->tolerance,
                                      .memory_bytes = spare_bytes};
    list_pins(hypergraph, a);
    bool ok = run_helper(file, remarks, error);
    memcpy(part_of_row, hypergraph->arrays, a->rows * sizeof *part_of_row);
    munmap(hypergraph, bytes);
    return ok;
}

static bool split(const struct csr *a, const struct partition_request *request, int32_t *part_of_row,
                  struct arena *scratch, struct error *error)
{
    (void)scratch;
    if (a->nnz + a->rows > INT32_MAX)
        return FAIL(error, ERROR_NOT_APPLICABLE, "Zoltan takes at most %d entries and rows together",
                    INT32_MAX);
    int file = memfd_create("hypergraph", MFD_CLOEXEC), remarks = memfd_create("remarks", MFD_CLOEXEC);
    bool ok = ((file >= 0 && remarks >= 0) || FAIL(error, ERROR_SYSTEM, "cannot share the hypergraph: %m")) &&
              split_through(file, remarks, a, request, part_of_row, error);
    if (file >= 0)
        close(file);
    if (remarks >= 0)
        close(remarks);
    return ok;
}

const struct partitioner zoltan_partitioner = {"zoltan", is_installed, split};
