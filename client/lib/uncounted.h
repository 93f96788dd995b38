/* How the programs that are built on the library plan when they are told no number of products. */
#ifndef SPMV_CLIENT_LIB_UNCOUNTED_H
#define SPMV_CLIENT_LIB_UNCOUNTED_H

#include <spmvclient.h>
#include <stdbool.h>
#include <stdlib.h>

/* Sets expected_calls, and returns whether to call spmv_plan_improve between products. A kernel that is named
 * or searched for is chosen once, so it must suit the usual number of products and not the first alone. */
static inline bool start_uncounted(spmv_options *options)
{
    const char *preferred = getenv("SPMV_KERNEL");
    bool improves =
        !options->kernel && !(preferred && *preferred) && options->effort != SPMV_EFFORT_EXHAUSTIVE;
    options->expected_calls = improves ? 1 : 0;
    return improves;
}

#endif
