#include "client/command/cli/allowance.h"

#include "client/command/cli/output.h"
#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "profiler/core/host/share.h"
#include "profiler/machine/confine/memory_cap.h"

#include <sys/resource.h>

/* The cap is the process's, so this is too. */
static struct {
    bool is_imposed;
    struct rlimit inherited;
    int64_t free_bytes;
    bool has_matrix;
    struct csr shape;
} allowance;

static bool stand_by(void *context, int64_t part)
{
    (void)context, (void)part;
    return true;
}

/* Their stacks count against a cap in full, though little of them is ever touched. */
static void start_threads(int most)
{
    struct share share;
    share_detect(&share, 0);
    int team = team_size(most > 0 && most < share.threads ? most : share.threads);
    team_run(team, team, stand_by, NULL);
}

void allowance_impose(const struct invocation *invocation, const struct csr *a)
{
    allowance_lift();
    start_threads(invocation->common.threads);
    int64_t free_bytes = max64(share_free_bytes(), invocation->reading.max_bytes);
    allowance.free_bytes = min64(
        free_bytes, min64(memory_headroom_bytes(MEMORY_WRITABLE), memory_headroom_bytes(MEMORY_MAPPED)));
    allowance.is_imposed = getrlimit(RLIMIT_DATA, &allowance.inherited) == 0 &&
                           memory_cap(MEMORY_WRITABLE, memory_usable_bytes(free_bytes));
    if (a) {
        allowance.has_matrix = true;
        allowance.shape = (struct csr){.rows = a->rows, .cols = a->cols, .nnz = a->nnz};
    }
}

void allowance_lift(void)
{
    if (allowance.is_imposed)
        setrlimit(RLIMIT_DATA, &allowance.inherited);
    allowance.is_imposed = false;
    allowance.has_matrix = false;
}

void allowance_blame(struct error *error)
{
    if (error->code != ERROR_NO_MEMORY || !allowance.has_matrix)
        return;
    const struct csr *a = &allowance.shape;
    bool has_gaps = max64(a->rows, a->cols) / 2 > a->nnz;
    struct error cause = *error;
    error_set(error, cause.code, "%s: the matrix is %s, and left %s free%s", cause.message,
              spell_shape(a).text, spell_bytes(allowance.free_bytes).text,
              has_gaps ? "; unused indices take memory too, so number the others without gaps" : "");
    allowance.has_matrix = false;
}
