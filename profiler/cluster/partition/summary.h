/* A partition in a few figures, and the forms in which it leaves the process. docs/partitioning.md defines
 * each figure. */
#ifndef SPMV_PROFILER_CLUSTER_PARTITION_SUMMARY_H
#define SPMV_PROFILER_CLUSTER_PARTITION_SUMMARY_H

#include "profiler/cluster/partition/partition.h"

#include <jansson.h>
#include <stdio.h>

struct partition_summary {
    struct partition_request request;
    int64_t rows, cols, nnz;
    int64_t cut; /* -1 unless the matrix is square */
    int64_t cut_nets, volume, max_volume, messages, max_neighbours;
    double mean_neighbours, imbalance, seconds;
};

bool partition_summarize(struct partition_summary *summary, const struct partition *partition,
                         const struct csr *a, struct error *error);

json_t *partition_summary_to_json(const struct partition_summary *summary);

/* Refuses figures that no partition of such a matrix could have, and ignores other members. */
bool partition_summary_from_json(struct partition_summary *summary, const json_t *json, struct error *error);

/* An array with an object for each part. */
json_t *partition_parts_to_json(const struct partition *partition);

/* One part number a line. The caller checks the stream. */
void partition_write(FILE *stream, const struct partition *partition, int64_t rows);

/* Reads a partition as it is imported: its summary in JSON, and then the part of each row. */
struct partition_reader {
    FILE *stream;
    struct partition_summary summary;
};

bool partition_reader_open(struct partition_reader *reader, FILE *stream, struct error *error);

/* Call it for each row in turn. Gives the part, or -1 with the error. Nothing may follow the last row's. */
int partition_reader_next(struct partition_reader *reader, int64_t row, struct error *error);

#endif
