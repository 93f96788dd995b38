/* A request to build tests on. */
#ifndef SPMV_TESTS_DAEMON_EXAMPLE_H
#define SPMV_TESTS_DAEMON_EXAMPLE_H

#include "profiler/core/cost/advice.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct request example_request(void);

/* Of csr/plain, at its present revision. */
struct timing example_timing(int threads, double seconds);

#endif
