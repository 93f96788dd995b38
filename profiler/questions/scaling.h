/* How does the multiply scale over MPI ranks? The findings are a struct scaling. */
#ifndef SPMV_PROFILER_QUESTIONS_SCALING_H
#define SPMV_PROFILER_QUESTIONS_SCALING_H

#include "profiler/cluster/exchange/scaling.h"
#include "profiler/questions/question.h"

struct scaling_settings {
    struct scaling_request request; /* less what the common options hold */
    bool per_rank;
};

extern const struct question scaling_question;

#endif
