/* Approximate minimum degree, by Amestoy, Davis and Duff, with the library's default settings. */
#include "profiler/matrices/reorder/outside.h"

#include <suitesparse/amd.h>

static bool order_by_amd(const struct simple_graph *graph, int32_t *order, struct error *error)
{
    int status = amd_order(graph->vertices, graph->start, graph->neighbours, order, NULL, NULL);
    if (status == AMD_OUT_OF_MEMORY)
        return FAIL(error, ERROR_NO_MEMORY, "AMD ran out of memory, or of 32-bit indices");
    return status == AMD_OK || status == AMD_OK_BUT_JUMBLED ||
           FAIL(error, ERROR_SYSTEM, "AMD failed with status %d", status);
}

const struct outside_library amd_library = {"SuiteSparse AMD", order_by_amd};
