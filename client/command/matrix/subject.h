/* The matrix that a command line names, and the request for advice that its options amount to. */
#ifndef SPMV_CLIENT_COMMAND_MATRIX_SUBJECT_H
#define SPMV_CLIENT_COMMAND_MATRIX_SUBJECT_H

#include "client/command/cli/command.h"
#include "client/command/cli/output.h"
#include "profiler/core/cost/advice.h"
#include "store/matrix/read.h"

#include <spmvclient.h>

struct subject {
    struct matrix matrix;
    struct request request;
};

typedef bool subject_user(const struct invocation *invocation, const struct subject *subject,
                          struct error *error);

typedef bool matrix_user(const struct invocation *invocation, const struct matrix *matrix,
                         struct error *error);

/* Reads the matrix, calls `use`, and frees the matrix. */
bool with_matrix(const struct invocation *invocation, matrix_user *use, struct error *error);

/* Fills the request for the subject's matrix, extracting its features. */
bool subject_describe(struct subject *subject, const struct invocation *invocation, struct error *error);

/* Reads the matrix, extracts all its features, calls `use`, and frees the matrix. */
bool with_subject(const struct invocation *invocation, subject_user *use, struct error *error);

/* Every candidate for the subject, the baseline first. Returns how many. */
int subject_candidates(const struct subject *subject, struct variant candidates[CANDIDATES_MAX]);

/* The "Matrix" line that heads each table. */
void subject_print(const struct subject *subject);

/* For a plan without trials. `kernel` may be NULL. */
spmv_options plan_options(const struct invocation *invocation, const char *kernel, int64_t calls);

/* Plans through the public interface. */
bool plan_matrix(spmv_plan **plan, const struct matrix *matrix, const spmv_options *options,
                 struct error *error);

/* Says on standard error what was chosen. */
void plan_mention(const spmv_plan *plan, const struct matrix *matrix);

struct phrase spell_file_type(const struct matrix *matrix); /* read as float32 and converted to float64 */

#endif
