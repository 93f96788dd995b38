/* How are the rows best split among ranks? The settings are a struct partition_request. */
#ifndef SPMV_PROFILER_QUESTIONS_PARTITION_H
#define SPMV_PROFILER_QUESTIONS_PARTITION_H

#include "profiler/cluster/partition/summary.h"
#include "profiler/questions/question.h"

struct partition_findings {
    struct partition partition;
    struct partition_summary summary;
};

extern const struct question partition_question;

#endif
