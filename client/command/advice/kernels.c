/* spmv kernels */
#include "client/command/cli/output.h"
#include "client/command/matrix/subject.h"

static bool list_candidates(const struct invocation *invocation, const struct subject *subject,
                            struct error *error)
{
    (void)invocation;
    (void)error;
    struct variant candidates[CANDIDATES_MAX];
    int count = subject_candidates(subject, candidates);
    for (int i = 0; i < count; i++)
        puts(spell_kernel(&candidates[i]).text);
    return true;
}

static bool run_kernels(const struct invocation *invocation, struct error *error)
{
    return with_subject(invocation, list_candidates, error);
}

const struct subcommand kernels_subcommand = {
    .name = "kernels",
    ONE_MATRIX_FILE,
    .options = OPTIONS(&threads_option, &reproducible_option),
    .run = run_kernels,
    .summary = "list the kernels that suit a matrix",
    .description =
        "Prints every candidate for this matrix on this processor, one name a line. Each name is valid for "
        "--kernel, SPMV_KERNEL and spmv_options.kernel.",
    .example = "spmv kernels A.mtx | grep ^sell/",
};
