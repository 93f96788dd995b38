/* The tasks that read a matrix file from standard input. Their arguments are a request's query. */
#ifndef SPMV_DAEMON_TASKS_MATRICES_H
#define SPMV_DAEMON_TASKS_MATRICES_H

#include "daemon/tasks/tasks.h"
#include "store/matrix/read.h"

/* Reads with the options under "reading", and appends the reader's warnings to `warnings`, which
 * may be NULL. Free the matrix only after a success. */
bool task_read_matrix(struct task *task, struct matrix *matrix, json_t *warnings, struct error *error);

typedef json_t *matrix_study(struct task *task, const struct csr *a, struct error *error);

/* Reads and studies the matrix at low priority, and adds "warnings" to what the study finds. */
json_t *task_study_upload(struct task *task, matrix_study *study, struct error *error);

matrix_study task_describe_matrix;

task_body task_describe;     /* what `spmv info --json` prints, with "warnings" */
task_body task_check_matrix; /* {"matrix", "value_type", "warnings"} */
task_body task_reorder;      /* writes the answer of POST /v1/reorder to the output */

#endif
