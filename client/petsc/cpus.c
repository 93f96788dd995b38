#include "client/petsc/cpus.h"

#include "profiler/core/host/launcher.h"

#include <omp.h>
#include <sched.h>

enum { CPU_LIMIT = 4096 };

/* Sets held[cpu] to 1 for each CPU that this process may run on. OMP_PROC_BIND narrows the calling thread's
 * mask to the first of OpenMP's places. */
static void mark_own(int held[CPU_LIMIT])
{
    cpu_set_t mask[CPU_LIMIT / CPU_SETSIZE] = {0};
    sched_getaffinity(0, sizeof mask, mask);
    for (int cpu = 0; cpu < CPU_LIMIT; cpu++)
        held[cpu] = CPU_ISSET_S(cpu, sizeof mask, mask) != 0;
    for (int place = 0; place < omp_get_num_places(); place++) {
        int cpus[CPU_LIMIT];
        int size = omp_get_place_num_procs(place);
        if (size > CPU_LIMIT)
            continue;
        omp_get_place_proc_ids(place, cpus);
        while (size-- > 0)
            if (cpus[size] < CPU_LIMIT)
                held[cpus[size]] = 1;
    }
}

static int count_held(const int held[CPU_LIMIT])
{
    int count = 0;
    for (int cpu = 0; cpu < CPU_LIMIT; cpu++)
        count += held[cpu];
    return count;
}

PetscErrorCode cpus_fair_threads(MPI_Comm comm, PetscInt *threads)
{
    int held[CPU_LIMIT] = {0};
    int holders[CPU_LIMIT];
    MPI_Comm node;
    PetscMPIInt members;

    PetscFunctionBeginUser;
    mark_own(held);
    PetscCallMPI(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
    PetscCallMPI(MPI_Comm_size(node, &members));
    PetscCallMPI(MPI_Allreduce(held, holders, CPU_LIMIT, MPI_INT, MPI_SUM, node));
    PetscCallMPI(MPI_Comm_free(&node));

    /* Each CPU is divided among the ranks that may run on it. The start makes up for rounding. */
    double share = 1e-6;
    for (int cpu = 0; cpu < CPU_LIMIT; cpu++)
        share += held[cpu] ? 1.0 / holders[cpu] : 0;
    int own = count_held(held);

    /* Ranks outside the communicator cannot be asked, so for them the library's estimate stands. */
    int estimated_sharers = launcher_ranks_sharing(own);
    if (launcher_ranks() > members)
        share = PetscMin(share, (double)own / estimated_sharers);
    *threads =
        share >= own && estimated_sharers == 1 ? 0 : PetscMax(1, PetscMin((int)share, omp_get_max_threads()));
    PetscFunctionReturn(0);
}
