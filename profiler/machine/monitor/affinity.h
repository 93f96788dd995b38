/* Chooses the CPUs for a program, by SuperTwin's policies or from a list. */
#ifndef SPMV_PROFILER_MACHINE_MONITOR_AFFINITY_H
#define SPMV_PROFILER_MACHINE_MONITOR_AFFINITY_H

#include "kernels/base/error.h"

#include <hwloc.h>

enum { PINNED_CPUS_MAX = 8192 };

struct pinning {
    int count;
    int cpus[PINNED_CPUS_MAX]; /* the system's numbers, in the order of the threads */
};

/* `text` is one of these, and only CPUs in `allowed` are chosen:
 *
 *   compact N         fills a core's hardware threads before it takes another core
 *   balanced N        takes one hardware thread of every core before a second of any
 *   numa compact N    deals the threads out evenly to the NUMA nodes, and places them so within each
 *   numa balanced N
 *   0-3,8             the system's numbers
 *   S0:0-3@S1:0-3     as in likwid-pin: places in the balanced order of the machine (N), a socket (S), a
 *                     last-level cache (C) or a NUMA node (M)
 */
bool affinity_place(hwloc_topology_t topology, hwloc_const_cpuset_t allowed, const char *text,
                    struct pinning *pinning, struct error *error);

#endif
