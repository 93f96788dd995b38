/* Takes in an export: as this host's own if it is of a like machine and no name is given, and else as a named
 * twin. */
#ifndef SPMV_DAEMON_API_FLEET_IMPORT_H
#define SPMV_DAEMON_API_FLEET_IMPORT_H

#include "daemon/http/call.h"
#include "daemon/workers/task.h"

struct reply post_import(const struct call *call);

/* Checks an export, so that the daemon need only store it. The input is the file, which may be compressed.
 * The result is {"twin", "model", "samples", "warnings"}. The output takes each sample as the bytes of its
 * struct sample_record, then its text as a line. */
task_body task_check_export;

#endif
