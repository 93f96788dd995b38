#include "kernels/base/starvation.h"

#include "kernels/base/numbers.h"

enum {
    STALL_NS = 500000,        /* longer than waking a thread, and shorter than a time slice */
    STALLS_TO_REST = 2,       /* one may be a stray interruption */
    CALM_WATCH_NS = 20000000, /* several time slices */
    REST_PER_LOSS = 10,       /* so that trying the team again costs a tenth of the time at most */
    REST_MAX_NS = 1000000000,
};

struct starvation starvation_after(struct starvation state, int64_t start_ns, int64_t end_ns, int64_t work_ns)
{
    int64_t call_ns = end_ns - start_ns;
    if (!state.is_watching)
        return (struct starvation){.is_watching = call_ns > STALL_NS};

    state.loss_ns += call_ns - work_ns;
    if (call_ns - work_ns <= STALL_NS) {
        state.calm_ns += call_ns;
        return state.calm_ns < CALM_WATCH_NS ? state : (struct starvation){.is_watching = call_ns > STALL_NS};
    }
    if (++state.stalls < STALLS_TO_REST || state.loss_ns <= 0)
        return state;
    int64_t rest_ns = min64(REST_MAX_NS, max64(2 * state.rest_ns, REST_PER_LOSS * state.loss_ns));
    return (struct starvation){end_ns + rest_ns, rest_ns, .is_watching = true};
}
