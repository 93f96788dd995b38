/* For the tasks that read a matrix file from standard input. Their arguments are a request's query. */
#ifndef SPMV_DAEMON_WORKERS_MATRIX_TASK_H
#define SPMV_DAEMON_WORKERS_MATRIX_TASK_H

#include "daemon/workers/task.h"
#include "store/matrix/read.h"

/* Reads with the options under "reading", and appends the reader's warnings to `warnings`, which
 * may be NULL. Free the matrix only after a success. */
bool task_read_matrix(struct task *task, struct matrix *matrix, json_t *warnings, struct error *error);

typedef json_t *matrix_analysis(struct task *task, const struct csr *a, struct error *error);

/* Reads and analyses the matrix at low priority, and adds "warnings" to what the analysis finds. */
json_t *task_analyse_upload(struct task *task, matrix_analysis *analyse, struct error *error);

#endif
