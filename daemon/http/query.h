/* The options of a query, of a job's settings or of a worker's arguments, taken into their structs. */
#ifndef SPMV_DAEMON_HTTP_QUERY_H
#define SPMV_DAEMON_HTTP_QUERY_H

#include "profiler/questions/question.h"
#include "store/matrix/read_options.h"

/* For a route's own table. Its handler reads it with call_text or call_count. */
#define PARAMETER(name, placeholder, help, ...) OWN(name, placeholder, help, __VA_ARGS__, .home = HOME_NONE)

struct asked {
    const struct question *question; /* or NULL */
    struct common_options common;
    struct read_options reading;
    void *settings; /* the question's own */
};

/* Those of the question, which may be NULL, then `own`, and then the readers' if they apply. */
struct option_list query_options(const struct question *question, const struct option_spec *const *own,
                                 bool reads_matrix);

/* Borrows `given`. Free the result in either case. */
bool asked_read(struct asked *asked, const struct question *question, const struct option_list *options,
                const json_t *given, struct error *error);

/* The same for a job or a worker, which has only the question's options. */
bool asked_read_question(struct asked *asked, const struct question *question, const json_t *given,
                         struct error *error);

void asked_free(struct asked *asked);

#endif
