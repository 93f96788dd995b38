/* Generates from a short text, and measures the result without the generators' help. */
#ifndef SPMV_TESTS_GENERATE_MADE_H
#define SPMV_TESTS_GENERATE_MADE_H

#include "kernels/base/numbers.h"
#include "profiler/matrices/generate/generate.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* The text is a kind and its parameters, such as "stencil rows=100 boundary=fixed". */
struct recipe recipe_from(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fails the test unless the result is valid, with sorted rows. */
struct csr made(struct recipe recipe);
void expect_well_formed(const struct csr *a);

/* Fails the test unless generating is refused, with `cause` in the message. */
void expect_refusal(const char *text, const char *cause);

struct facts {
    int64_t rows, cols, nnz, shortest, longest, bandwidth, profile, on_diagonal;
    double per_row, variation, mean_distance;
    bool symmetric_pattern, symmetric_values, dominant;
};

struct facts facts_of(const struct csr *a);
struct facts facts_from(struct recipe recipe);

int64_t distinct_values(const struct csr *a);
uint64_t checksum(const struct csr *a);

/* Within a share `tolerance` of `expected`. */
#define assert_near(value, expected, tolerance)                                                              \
    assert_float_equal(value, expected, (tolerance) * (double)(expected))

#endif
