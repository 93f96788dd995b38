/* Advice from a daemon if one answers, and otherwise from this process. */
#ifndef SPMV_CLIENT_COMMAND_ADVICE_CONSULT_H
#define SPMV_CLIENT_COMMAND_ADVICE_CONSULT_H

#include "client/command/machine/choice.h"
#include "profiler/core/plan/advisor.h"

/* A person or a job script can wait longer than a solver's planning can. */
#define COMMAND_TIMEOUT_SECONDS 2.0

/* The "machine" of advice that no daemon gave. */
#define ASSUMED_MACHINE_NAME "this host, not probed"

struct consultation {
    bool used_daemon;
    struct advice advice;
    /* The answer of POST /v1/recommend, with "used_daemon" added; NULL for lack of memory. The caller's. */
    json_t *answer;
};

struct inquiry {
    const struct request *request;
    int alternatives;
    const char *matrix_name; /* for the caller's history; may be NULL */
    /* Another machine, to which the request has been adapted, and how it was chosen. NULL for this host. */
    const struct twin *twin;
    const struct machine_choice *choice;
};

/* Says on standard error who answered. */
void consult_about(struct consultation *consultation, const struct invocation *invocation,
                   const struct inquiry *inquiry);

static inline void consult(struct consultation *consultation, const struct invocation *invocation,
                           const struct request *request, int alternatives)
{
    consult_about(consultation, invocation,
                  &(struct inquiry){.request = request, .alternatives = alternatives});
}

#endif
