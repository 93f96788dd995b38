/* What would an ordering change? */
#ifndef SPMV_PROFILER_QUESTIONS_REORDER_H
#define SPMV_PROFILER_QUESTIONS_REORDER_H

#include "profiler/matrices/reorder/reorder.h"
#include "profiler/questions/question.h"

struct reorder_settings {
    int method; /* enum reorder_method */
};

struct reorder_findings {
    struct reordering reordering;
    struct reorder_effect effect;
};

extern const struct question reorder_question;

#endif
