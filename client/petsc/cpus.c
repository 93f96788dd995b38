#include "client/petsc/cpus.h"

PetscErrorCode cpus_divide(MPI_Comm comm, struct cpu_division *division)
{
    struct cpus own = cpus_of_this_process();
    int holders[CPU_COUNT_MAX];
    MPI_Comm node;

    PetscFunctionBeginUser;
    for (int cpu = 0; cpu < CPU_COUNT_MAX; cpu++)
        holders[cpu] = cpus_have(&own, cpu);
    PetscCallMPI(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
    PetscCallMPI(MPI_Comm_size(node, &division->ranks));
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, holders, CPU_COUNT_MAX, MPI_INT, MPI_SUM, node));
    PetscCallMPI(MPI_Comm_free(&node));

    /* Each CPU is divided among the ranks that may run on it. The start makes up for rounding. */
    double share = 1e-6;
    for (int cpu = 0; cpu < CPU_COUNT_MAX; cpu++)
        share += cpus_have(&own, cpu) ? 1.0 / holders[cpu] : 0;
    division->cpus = (int)share;
    PetscFunctionReturn(0);
}
