/* A generated matrix as a caller of the public API holds it. */
#ifndef SPMV_TESTS_LIBRARY_FIXTURE_H
#define SPMV_TESTS_LIBRARY_FIXTURE_H

#include "kernels/catalog/registry.h"
#include "tests/support/draw.h"
#include "tests/support/oracle.h"
#include "tests/support/specimen.h"

#include <spmvclient.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Indexed by enum value_type. */
extern const spmv_value_type public_value_types[VALUE_TYPE_COUNT];

struct fixture {
    struct specimen specimen;
    struct sealed sealed;
    spmv_csr matrix; /* points into `sealed` */
};

/* In double, with 32-bit indices from 0. */
struct fixture fixture_create(const char *structure, enum value_class value_class);

/* Takes over the specimen. */
struct fixture fixture_from(struct specimen specimen, struct array_layout layout);

void fixture_free(struct fixture *fixture);

/* Without a count, the options get one for which even a small matrix is tuned. */
spmv_options with_calls_to_tune(spmv_options options, int64_t rows);

/* The functions below fail the test unless all goes well. */
spmv_plan *plan_with(const spmv_csr *matrix, spmv_options options);
spmv_plan_info info_of(const spmv_plan *plan);

/* Multiplies in the matrix's value type, and compares with an oracle that has been solved. */
void assert_agrees(const spmv_plan *plan, const struct oracle *oracle);
void assert_multiplies(const spmv_plan *plan, const struct csr *a);

/* The status is `expected`, and spmv_last_error() holds `cause`. */
void assert_fails(spmv_status status, spmv_status expected, const char *cause);
void assert_refused(const spmv_csr *matrix, const spmv_options *options, spmv_status expected,
                    const char *cause);

/* The names of the candidates that the registry proposes. */
struct candidates {
    int count;
    char names[CANDIDATES_MAX][KERNEL_NAME_BYTES];
};

struct candidates candidates_for(const struct csr *a, int threads);

#define OPTIONS(...) ((spmv_options){.size = sizeof(spmv_options), __VA_ARGS__})

#endif
