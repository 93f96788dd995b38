/* A trace for people. */
#ifndef SPMV_CLIENT_COMMAND_ADVICE_EXPLAIN_TRACE_PRINT_H
#define SPMV_CLIENT_COMMAND_ADVICE_EXPLAIN_TRACE_PRINT_H

#include <jansson.h>
#include <stdio.h>

/* From its JSON, so that a daemon's answer prints as a local one does. */
void trace_print(FILE *stream, const json_t *trace);

#endif
