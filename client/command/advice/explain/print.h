/* An explanation for people. */
#ifndef SPMV_CLIENT_COMMAND_ADVICE_EXPLAIN_PRINT_H
#define SPMV_CLIENT_COMMAND_ADVICE_EXPLAIN_PRINT_H

#include "profiler/explain/explanation.h"

void explanation_print(const struct explanation *explanation);

void trace_print(const struct trace *trace);

#endif
