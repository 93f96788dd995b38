/* What limits the multiply, and what would help? The findings are a struct explanation. */
#ifndef SPMV_PROFILER_QUESTIONS_EXPLAIN_H
#define SPMV_PROFILER_QUESTIONS_EXPLAIN_H

#include "profiler/explain/explanation.h"
#include "profiler/questions/question.h"

struct explain_settings {
    bool estimate;
};

extern const struct question explain_question;

#endif
