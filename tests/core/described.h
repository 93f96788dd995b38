/* A matrix as the feature extractor sees it. */
#ifndef SPMV_TESTS_CORE_DESCRIBED_H
#define SPMV_TESTS_CORE_DESCRIBED_H

#include "profiler/core/features/features.h"
#include "tests/support/draw.h"
#include "tests/support/specimen.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct described {
    struct traits traits;
    uint64_t fingerprint;
};

/* These fail the test unless all goes well. */
struct described describe(struct csr a, int threads, int64_t calls);

/* Thoroughly, with 32-bit indices from 0. */
struct described describe_specimen(const struct specimen *specimen);
struct described describe_generated(const char *structure, enum value_class value_class);

/* The feature table's row of that name holds `expected`, but for rounding. */
void assert_feature(struct described matrix, const char *name, double expected);

#endif
