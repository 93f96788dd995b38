/* The steps of scaling_predict. */
#ifndef SPMV_PROFILER_CLUSTER_EXCHANGE_STEPS_H
#define SPMV_PROFILER_CLUSTER_EXCHANGE_STEPS_H

#include "profiler/cluster/exchange/scaling.h"
#include "profiler/cluster/partition/partition.h"

/* Fills in a point, whose `by_rank` has room, up to its seconds. */
bool scaling_forecast(struct scaling_point *point, const struct csr *a, const struct partition *partition,
                      const struct placement *placement, const struct scaling_request *request,
                      struct error *error);

void scaling_list_assumptions(struct scaling *scaling, const struct twin *twin);

/* Each rank's own rows, as matrices in its own numbering. */

/* As in PETSc's MPIAIJ. A matrix that is not square has no diagonal block, and all is in the other. */
enum block_kind {
    BLOCK_DIAGONAL, /* the columns whose x the rank holds */
    BLOCK_REST,     /* the others that it uses, and only the rows that have any */
    BLOCK_KINDS
};

struct block_cutter {
    const struct csr *a;
    const struct partition *partition;
    int32_t *rows, *first_row; /* all rows, by part; where each part's start */
    int32_t *local_of_row;     /* its number within its part */
    uint64_t *used;            /* a bit for each column of the rest */
    int32_t *used_before;      /* for each word of those, the bits in earlier ones */
    struct {
        int64_t *row_ptr;
        int32_t *col_idx;
        char *values;
    } room[BLOCK_KINDS];
    struct arena arena;
};

/* Borrows both. Release cutter->arena even after a failure, which is for lack of memory. */
bool block_cutter_open(struct block_cutter *cutter, const struct csr *a, const struct partition *partition);

/* The blocks last until the next call. Sorted rows stay sorted. */
void block_cutter_cut(struct block_cutter *cutter, int part, struct csr blocks[BLOCK_KINDS]);

#endif
