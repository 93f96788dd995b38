/* OpenMP ends the process if it cannot start a thread, so the system is tried first. Only trying tells: the
 * limits are on the user's processes, the cgroup's, the address space and the number of mappings. */
#ifndef SPMV_KERNELS_BASE_SPARE_THREADS_H
#define SPMV_KERNELS_BASE_SPARE_THREADS_H

#include <stdbool.h>
#include <sys/types.h>

/* A thread counts against the limits for as long as the kernel knows its id. */
pid_t thread_id(void);
bool thread_exists(pid_t id);

/* How many more threads with OpenMP's size of stack can run at once, counting no further than `wanted`. Takes
 * three words of stack for each. */
int spare_threads(int wanted);

/* A parent's children take turns from counting until they have started what they counted, or one's count
 * would take the room that another has just found. Whoever cannot get the turn soon goes on without it. The
 * first returns what the second takes. */
int spare_threads_take_turn(void);
void spare_threads_end_turn(int turn);

#endif
