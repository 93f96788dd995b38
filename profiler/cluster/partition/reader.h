/* Reads a partition as it is imported: its summary in JSON, and then the part of each row. */
#ifndef SPMV_PROFILER_CLUSTER_PARTITION_READER_H
#define SPMV_PROFILER_CLUSTER_PARTITION_READER_H

#include "profiler/cluster/partition/summary.h"

struct partition_reader {
    FILE *stream;
    struct partition_summary summary;
};

bool partition_reader_open(struct partition_reader *reader, FILE *stream, struct error *error);

/* Call it for each row in turn. Gives the part, or -1 with the error. Nothing may follow the last row's. */
int partition_reader_next(struct partition_reader *reader, int64_t row, struct error *error);

#endif
