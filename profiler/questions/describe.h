/* What is this matrix like? The findings are the request. */
#ifndef SPMV_PROFILER_QUESTIONS_DESCRIBE_H
#define SPMV_PROFILER_QUESTIONS_DESCRIBE_H

#include "profiler/questions/question.h"

struct describe_settings {
    bool all;
    int cells;
    const char *method;
};

extern const struct question describe_question;

#endif
