/* Partitions as files. Both answers are built on disk, since they may be far larger than the daemon. */
#ifndef SPMV_DAEMON_API_PARTITIONS_DOWNLOAD_H
#define SPMV_DAEMON_API_PARTITIONS_DOWNLOAD_H

#include "daemon/http/call.h"

/* The part numbers of one of the caller's records. */
struct reply reply_part_numbers(const struct call *call, const json_t *record);

/* A zip with a file for each in an array of them, and the array itself. */
struct reply reply_partition_zip(const struct call *call, const json_t *records);

#endif
