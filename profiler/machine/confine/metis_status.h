/* For the files that call METIS. */
#ifndef SPMV_PROFILER_MACHINE_CONFINE_METIS_STATUS_H
#define SPMV_PROFILER_MACHINE_CONFINE_METIS_STATUS_H

#include "kernels/base/error.h"

#include <errno.h>
#include <metis.h>

/* Clear errno before the call: METIS reports a lack of memory in its first partition as an error of any kind.
 */
static inline bool metis_succeeded(int status, struct error *error)
{
    if (status == METIS_ERROR_MEMORY || (status != METIS_OK && errno == ENOMEM))
        return FAIL(error, ERROR_NO_MEMORY, "METIS ran out of memory");
    return status == METIS_OK || FAIL(error, ERROR_SYSTEM, "METIS failed with status %d", status);
}

#endif
