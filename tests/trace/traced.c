#include "tests/trace/traced.h"

#include "profiler/core/features/features.h"
#include "profiler/matrices/generate/generate.h"

struct trace_request request_for(const struct csr *a, const char *kernel, int threads)
{
    static struct traits traits;
    uint64_t fingerprint = 0;
    struct variant part;
    struct variant matches[CANDIDATES_MAX];
    struct problem problem = {&traits, 1U << ISA_PORTABLE, .threads = threads};
    assert_true(features_extract(a, 1, FEATURES_THOROUGH, NULL, &traits, &fingerprint, NULL));
    assert_true(variant_parse(kernel, &part, NULL));
    assert_true(registry_matches(&part, &problem, matches, NULL) > 0);
    return (struct trace_request){a,       &traits,          matches[0],
                                  threads, .level_count = 1, .levels = {{2048, 64, 4, 1}}};
}

const struct trace *trace_of(const struct trace_request *request)
{
    static struct trace trace;
    struct error error;
    if (!trace_run(&trace, request, &error))
        fail_msg("%s", error.message);
    return &trace;
}

struct csr generated(const char *kind, int64_t rows)
{
    struct recipe recipe;
    struct csr a = {0};
    assert_true(recipe_start(&recipe, kind, 1, NULL) && recipe_set(&recipe, P_ROWS, (double)rows, NULL) &&
                generate_matrix(&a, &recipe, NULL));
    return a;
}
