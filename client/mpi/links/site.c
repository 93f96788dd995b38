/* Where a job's ranks are. */
#include "client/mpi/links/links.h"

#include "profiler/machine/probe/topology.h"

#include <stdlib.h>

/* The socket that holds all of `cpus`, and whether one core does. */
static bool find_socket(struct site *site, const struct cpus *cpus, int *socket, struct error *error)
{
    struct topology topology = {0};
    bool loaded = topology_load(&topology, NULL, error), straddles = false;
    hwloc_obj_t package = NULL, core = NULL;
    for (int cpu = 0; loaded && cpu < CPU_COUNT_MAX; cpu++) {
        hwloc_obj_t thread = cpus_have(cpus, cpu) ? hwloc_get_pu_obj_by_os_index(topology.hwloc, cpu) : NULL;
        if (!thread)
            continue;
        hwloc_obj_t its_package = hwloc_get_ancestor_obj_by_type(topology.hwloc, HWLOC_OBJ_PACKAGE, thread);
        hwloc_obj_t its_core = hwloc_get_ancestor_obj_by_type(topology.hwloc, HWLOC_OBJ_CORE, thread);
        straddles |= package && package != its_package;
        site->unbound |= core && core != its_core;
        package = its_package;
        core = its_core;
    }
    *socket = package ? (int)package->logical_index : 0;
    site->imagined = loaded && !hwloc_topology_is_thissystem(topology.hwloc);
    topology_free(&topology);
    return loaded &&
           (!straddles || FAIL(error, ERROR_INVALID,
                               "rank %d may run on several sockets, so its messages have no level; bind "
                               "the ranks, as with mpirun --bind-to core or srun --cpu-bind=cores",
                               site->rank));
}

/* A node is known by its first rank. */
static int find_node(struct site *site, struct cpus cpus)
{
    MPI_Comm node;
    int first = site->rank, ranks = 0;
    MPI_Comm_split_type(site->comm, MPI_COMM_TYPE_SHARED, site->rank, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &ranks);
    MPI_Bcast(&first, 1, MPI_INT, 0, node);
    MPI_Allreduce(MPI_IN_PLACE, &cpus, sizeof cpus, MPI_BYTE, MPI_BOR, node);
    MPI_Comm_free(&node);
    site->crowded = ranks > cpus_count(&cpus);
    return first;
}

static void share_flag(const struct site *site, bool *flag)
{
    MPI_Allreduce(MPI_IN_PLACE, flag, 1, MPI_C_BOOL, MPI_LOR, site->comm);
}

bool site_locate(struct site *site, MPI_Comm comm, struct error *error)
{
    *site = (struct site){.comm = comm};
    MPI_Comm_rank(comm, &site->rank);
    MPI_Comm_size(comm, &site->ranks);
    site->seats = calloc(site->ranks, sizeof *site->seats);
    struct seat own = {0};
    struct cpus cpus = cpus_of_this_process();
    bool found =
        (site->seats || FAIL(error, ERROR_NO_MEMORY, "out of memory")) &&
        (cpus_count(&cpus) > 0 || FAIL(error, ERROR_SYSTEM, "cannot tell the CPUs of rank %d", site->rank)) &&
        find_socket(site, &cpus, &own.socket, error);
    if (!site_agrees(site, found, error))
        return false;
    own.node = find_node(site, cpus);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, site->seats, sizeof own, MPI_BYTE, comm);
    share_flag(site, &site->crowded);
    share_flag(site, &site->unbound);
    share_flag(site, &site->imagined);
    return true;
}

void site_free(struct site *site)
{
    free(site->seats);
    site->seats = NULL;
}
