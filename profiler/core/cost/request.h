/* A question to the ranking: a described matrix, the caller's share of the machine, and its wishes. */
#ifndef SPMV_PROFILER_CORE_COST_REQUEST_H
#define SPMV_PROFILER_CORE_COST_REQUEST_H

#include "kernels/operations/operation.h"
#include "profiler/core/host/share.h"

enum { DEFAULT_CALLS = 1000, OPERATION_NAME_BYTES = 64 };

#define CALLS_MAX INT64_C(1000000000000000)

struct request {
    struct traits traits;
    uint64_t fingerprint; /* 0: unknown, so nothing can be remembered */
    struct operation operation;
    enum device device;
    struct share share;
    int64_t calls;           /* from 1 to CALLS_MAX */
    int64_t max_extra_bytes; /* 0: no cap */
    bool reproducible;
    bool transposed; /* the traits are those of the transpose of the matrix that was named */

    /* As in struct problem. These stay within the process: a daemon is not asked with a given ordering. */
    bool updatable;
    bool stays_symmetric;
    const int32_t *given_order;
};

/* The problem that a request poses, on `threads` threads. It points into the request. */
struct problem request_problem(const struct request *request, int threads);

struct variant request_baseline(const struct request *request);

/* As it is stored, such as "multiply" or "multiply/row-major/8/reproducible". */
void request_name_operation(const struct request *request, char name[OPERATION_NAME_BYTES]);

#endif
