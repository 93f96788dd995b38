/* For the tasks that read a matrix file from standard input. Their arguments are a request's query. */
#ifndef SPMV_DAEMON_WORKERS_MATRIX_TASK_H
#define SPMV_DAEMON_WORKERS_MATRIX_TASK_H

#include "daemon/workers/task.h"
#include "profiler/questions/question.h"
#include "store/matrix/read.h"

/* Reads with the options under "reading", or else those among the arguments, and appends the reader's
 * warnings to `warnings`, which may be NULL. Free the matrix only after a success. */
bool task_read_matrix(struct task *task, struct matrix *matrix, json_t *warnings, struct error *error);

/* Takes over an answer, and returns it with more from its findings, or NULL with the error. */
typedef json_t *answer_amender(json_t *answer, const void *findings, struct error *error);

/* Reads the matrix and answers the question, with "warnings". Beside its options, the arguments may hold a
 * "twin", a posed "request", and the "advice" for that. Unless they say "measure", the worker gives way.
 * `amend` may be NULL. */
json_t *task_answer(struct task *task, const struct question *question, answer_amender *amend,
                    struct error *error);

#endif
