/* A twin in the Digital Twins Definition Language, version 2. */
#ifndef SPMV_PROFILER_MACHINE_TWIN_DTDL_H
#define SPMV_PROFILER_MACHINE_TWIN_DTDL_H

#include "profiler/machine/twin/twin.h"

/* An array of interfaces, one for each type of component that the machine has. DTDL describes types and not
 * values, which also keeps a large machine within its limit of 300 contents. */
json_t *dtdl_models(const struct twin *twin);

/* Those, with an instance of each component and its values, as Azure Digital Twins Explorer imports them. */
json_t *dtdl_graph(const struct twin *twin);

#endif
