#include "profiler/cluster/partition/steps.h"

static bool is_installed(struct error *error)
{
    return FAIL(error, ERROR_NOT_APPLICABLE,
                "the objectives cut and volume need METIS, and this build has none; blocks needs no library");
}

const struct partitioner metis_partitioner = {"metis", is_installed, NULL};
