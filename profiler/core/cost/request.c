#include "profiler/core/cost/request.h"

#include <stdio.h>

struct problem request_problem(const struct request *request, int threads)
{
    return (struct problem){.traits = &request->traits,
                            .isas = request->share.isas,
                            .threads = threads,
                            .operation = request->operation,
                            .device = request->device,
                            .reproducible = request->reproducible,
                            .updatable = request->updatable,
                            .stays_symmetric = request->stays_symmetric,
                            .given_order = request->given_order};
}

struct variant request_baseline(const struct request *request)
{
    struct problem problem = request_problem(request, 1);
    return problem_baseline(&problem);
}

void request_name_operation(const struct request *request, char name[OPERATION_NAME_BYTES])
{
    static const char *const devices[DEVICE_COUNT] = {[DEVICE_CPU] = ""};
    char vectors[16] = "";
    if (request->operation.vectors)
        snprintf(vectors, sizeof vectors, "/%d", request->operation.vectors);
    snprintf(name, OPERATION_NAME_BYTES, "%s%s%s%s", operation_describe(request->operation)->name, vectors,
             devices[request->device], request->reproducible ? "/reproducible" : "");
}
