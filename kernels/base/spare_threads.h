/* OpenMP ends the process if it cannot start a thread, so the system is tried first. Only trying tells: the
 * limits are on the user's processes, the cgroup's, the address space and the number of mappings. */
#ifndef SPMV_KERNELS_BASE_SPARE_THREADS_H
#define SPMV_KERNELS_BASE_SPARE_THREADS_H

/* How many more threads with OpenMP's size of stack can run at once, counting no further than `wanted`. Takes
 * three words of stack for each. */
int spare_threads(int wanted);

#endif
