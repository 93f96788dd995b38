/* The layout of the whole machine, whatever part of it this process may use. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_TOPOLOGY_H
#define SPMV_PROFILER_MACHINE_PROBE_TOPOLOGY_H

#include "kernels/base/error.h"
#include "profiler/core/cost/machine.h"
#include "profiler/core/host/share.h"

#include <hwloc.h>

enum { MACHINE_KEY_BYTES = 512 };

/* Never changed once loaded, so any number of threads may read it. */
struct topology {
    hwloc_topology_t hwloc;
    const char *cpu_model;
    int packages, numa_nodes, cores, cpus;
    int cache_count; /* 0 where the system does not say */
    /* Data caches from the first level outwards, with only the size and the sharing filled in. */
    struct memory_level caches[MEMORY_LEVELS_MAX - 1];
    hwloc_obj_t cache_objects[MEMORY_LEVELS_MAX - 1];
    int last_cache_depth; /* in hwloc's tree */
    int64_t memory_bytes;
};

/* How many last-level caches and NUMA nodes some CPUs reach. */
struct domain_count {
    int cache_domains, numa_domains;
};

/* This host, or else what `source` describes: a path that ends in .xml, or hwloc's synthetic notation. It
 * changes the environment for a moment, so no other thread may be reading that. */
bool topology_load(struct topology *topology, const char *source, struct error *error);

/* With the PCI tree too, which takes longer. */
bool topology_load_with_devices(struct topology *topology, const char *source, struct error *error);

/* Accepts a topology that is zeroed or failed to load. */
void topology_free(struct topology *topology);

/* Equal for machines whose timings are interchangeable: same CPU model, instruction sets and layout. */
void topology_key(const struct topology *topology, isa_set isas, char key[MACHINE_KEY_BYTES]);

/* `cpus` is a list such as "0-3,8". One that names no CPU of this machine stands for all of them. */
struct domain_count topology_span(const struct topology *topology, const char *cpus);

/* Lists the CPUs that another process may run on and returns their number, or 0 if that is unknown. */
int topology_process_cpus(const struct topology *topology, pid_t process, char cpus[CPU_LIST_BYTES]);

/* Lets the calling thread, and what it starts, run on just these CPUs. */
void topology_bind(const struct topology *topology, const char *cpus);

/* Spreads an OpenMP team evenly over these CPUs, one each, so that it takes cores before their other threads.
 * OpenMP keeps its threads between regions, so later teams of the same size stay where they are put. */
void topology_pin_team(const struct topology *topology, const char *cpus, int threads);

#endif
