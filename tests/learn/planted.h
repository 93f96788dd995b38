/* Synthetic samples that follow a rule which the cost model does not know. */
#ifndef SPMV_TESTS_LEARN_PLANTED_H
#define SPMV_TESTS_LEARN_PLANTED_H

#include "profiler/learn/sample.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The timings of every sample. Blocked CSR takes half of the baseline's time where rows are long, and
 * SELL where they are short. Vectorised CSR helps long rows a little, and their bounds say so. */
enum { PLANTED_BASELINE, PLANTED_VECTOR, PLANTED_SELL, PLANTED_BLOCK, PLANTED_RCM, PLANTED_TIMINGS };

enum { PLANTED_FAMILIES = 6 };

/* Timings are noisy by about 3%. Sample i is of family i modulo PLANTED_FAMILIES. */
struct dataset planted_dataset(int count, uint64_t seed);

static inline bool has_long_rows(const struct sample *sample)
{
    return sample->request.traits.row_mean > 20;
}

static inline int planted_best(const struct sample *sample)
{
    return has_long_rows(sample) ? PLANTED_BLOCK : PLANTED_SELL;
}

struct variant variant_called(const char *name);

/* Makes the request one for which no statistics were extracted. */
void forget_statistics(struct request *request);

/* Fails the test with the error's message unless `ok`. */
#define assert_succeeds(ok, error)                                                                           \
    do {                                                                                                     \
        if (!(ok))                                                                                           \
            fail_msg("%s", (error).message);                                                                 \
    } while (0)

#endif
