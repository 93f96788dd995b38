/* The other processes of a parallel job on this node, as far as its launcher tells. Asking them would need
 * MPI, and every one of them to take part. */
#ifndef SPMV_PROFILER_CORE_HOST_LAUNCHER_H
#define SPMV_PROFILER_CORE_HOST_LAUNCHER_H

/* The job's ranks on this node, with this one; at least 1. */
int launcher_ranks(void);

/* How many of them, with this one, may run on this rank's `cpus` CPUs. */
int launcher_ranks_sharing(int cpus);

/* The same for a launcher that has `launcher_cpus`. If those are a multiple of the rank's, each rank is taken
 * to be bound to a domain of that size, such as a core, a socket or the whole, with the ranks spread evenly
 * over the domains. Otherwise the rank's CPUs were picked for it alone. */
int ranks_sharing(int ranks, int cpus, int launcher_cpus);

#endif
