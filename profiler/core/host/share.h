/* The part of the machine that this process may use. */
#ifndef SPMV_PROFILER_CORE_HOST_SHARE_H
#define SPMV_PROFILER_CORE_HOST_SHARE_H

#include "kernels/base/isa.h"
#include "profiler/core/host/cpus.h"

#include <stdint.h>

struct share {
    int threads;               /* the most that a plan may use */
    int ranks;                 /* processes of the same job on this node, as its launcher says; at least 1 */
    isa_set isas;              /* what the process can run */
    char cpus[CPU_LIST_BYTES]; /* operating system numbers, as in "0-3,8"; empty if unknown */
};

/* `threads` of 0 means what OpenMP, the affinity mask and the cgroup's CPU quota allow. Unless
 * OMP_NUM_THREADS is set, ranks divide the CPUs and the quota that they have in common. */
void share_detect(struct share *share, int threads);

/* What the ranks of a communicator on this node have found by asking each other. */
struct cpu_division {
    int ranks; /* 0 if none has asked */
    int cpus;  /* this rank's part */
};

/* Takes the place of the launcher's estimate in this thread's share_detect, unless the node has more ranks.
 */
__attribute__((visibility("default"))) void share_assume_division(struct cpu_division known);

/* Memory that this process could still get, counting its cgroup and its address space limit. */
int64_t share_free_bytes(void);

/* What a plan may take by default: half of this rank's part of the free memory. Never 0. */
int64_t share_budget_bytes(void);

#endif
