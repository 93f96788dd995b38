/* Requests and their traces, for tests. */
#ifndef SPMV_TESTS_TRACE_TRACED_H
#define SPMV_TESTS_TRACE_TRACED_H

#include "kernels/base/numbers.h"
#include "profiler/explain/trace/trace.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* With one private cache of 8 sets and 4 ways. The traits last until the next call. */
struct trace_request request_for(const struct csr *a, const char *kernel, int threads);

/* It must succeed. The result lasts until the next call. */
const struct trace *trace_of(const struct trace_request *request);

/* Release it with generated_free. */
struct csr generated(const char *kind, int64_t rows);

#endif
