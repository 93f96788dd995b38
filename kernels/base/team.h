/* The only place that decides whether OpenMP may be used. */
#ifndef SPMV_KERNELS_BASE_TEAM_H
#define SPMV_KERNELS_BASE_TEAM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { THREADS_MAX = 1024, ITEMS_WORTH_A_TEAM = 16384 };

/* The team to ask OpenMP for in place of `threads`, just before asking. It is one thread inside another
 * parallel region, where a nested team would allocate, and in a forked child that has lost its threads. It is
 * smaller than `threads` where the system would refuse them. The call starts the threads that are missing. */
int team_size(int threads);

/* team_size for a pass over `items` entries or rows: one thread if there is too little to share. */
int team_size_for(int threads, int64_t items);

typedef void team_work(void *context, int member, int members);

/* Calls `work` on each member of a team of up to `threads`, in the caller's rounding and flush modes. Nothing
 * traps, since a kernel's idle lanes may raise what no row does. Afterwards each thread has its own mode
 * again. A region that computes a caller's floating-point numbers must be this one. */
void team_gather(int threads, team_work *work, void *context);

/* Within `work`, if there are several members: waits for all of them. */
void team_barrier(void);

/* Calls job(context, part) for each part from 0 to `parts`, and returns whether all succeeded. Part p runs on
 * the thread that will run task p of a statically scheduled multiply, so its pages land on that NUMA node. */
bool team_run(int team, int64_t parts, bool (*job)(void *context, int64_t part), void *context);

/* A lock that starts as zero, and that a forked child can take although a thread of its parent held it. */
void turn_take(atomic_uint *turn);
void turn_end(atomic_uint *turn);

/* Where share `index` of `count` equal shares of `total` items begins. */
static inline int64_t share_start(int64_t total, int64_t index, int64_t count)
{
    return total / count * index + total % count * index / count;
}

#endif
