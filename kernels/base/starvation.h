/* When a team is slower than its caller alone would be, and for how long to do without it. A member that has
 * lost its CPU to other work stalls the rest for a time slice, which is worth hundreds of small products.
 *
 * Times are whole nanoseconds, so that the caller's floating-point flags and traps play no part. */
#ifndef SPMV_KERNELS_BASE_STARVATION_H
#define SPMV_KERNELS_BASE_STARVATION_H

#include <stdbool.h>
#include <stdint.h>

/* Starts as zero. */
struct starvation {
    int64_t rest_until_ns; /* the caller works alone until then */
    int64_t rest_ns;       /* the last rest, if the team has not done well since */

    /* Reading CPU time takes system calls, so it is done only for a while after a call that was long enough
     * to have stalled. The rest is about the calls of that watch. */
    bool is_watching;
    int stalls;
    int64_t calm_ns; /* of the calls that did not stall */
    int64_t loss_ns; /* against one thread; negative for a gain */
};

/* The state after a call on the team. `work_ns` is the CPU time that the members spent on their shares, and
 * so about what one thread would have taken. It counts only during a watch. */
struct starvation starvation_after(struct starvation state, int64_t start_ns, int64_t end_ns,
                                   int64_t work_ns);

#endif
