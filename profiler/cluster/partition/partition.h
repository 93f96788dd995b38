/* Splitting a matrix's rows among parts, and what each part then computes and exchanges in y = A x. */
#ifndef SPMV_PROFILER_CLUSTER_PARTITION_PARTITION_H
#define SPMV_PROFILER_CLUSTER_PARTITION_PARTITION_H

#include "kernels/base/arena.h"
#include "kernels/base/csr.h"

enum partition_objective {
    PARTITION_CUT, /* this and the next: METIS, for square matrices */
    PARTITION_VOLUME,
    PARTITION_CONNECTIVITY, /* this and the next: Zoltan, in a program of its own */
    PARTITION_CUT_NET,
    PARTITION_BLOCKS, /* equally many consecutive rows, as PETSc has by default; needs no library */
    PARTITION_OBJECTIVES
};

enum { PARTITION_PARTS_MAX = 1 << 20, PARTITION_SEED_MAX = 1000000000 };
#define PARTITION_TOLERANCE_DEFAULT 0.03
#define PARTITION_TOLERANCE_MIN 0.001

extern const char *const partition_objective_names[PARTITION_OBJECTIVES + 1]; /* ending with NULL */

/* "metis", "zoltan" or "none". */
const char *partition_tool(enum partition_objective objective);

/* False, with the reason, if this installation lacks the objective's tool. */
bool partition_is_installed(enum partition_objective objective, struct error *error);

/* The same, or if the objective does not suit the shape. */
bool partition_applies(enum partition_objective objective, const struct csr *a, struct error *error);

struct partition_request {
    enum partition_objective objective;
    int parts;        /* from 1 to the number of rows */
    double tolerance; /* by which a part's entries may exceed the mean; 0 means the default */
    int seed;
    bool quick; /* less refinement, for those who partition many times */
};

struct part {
    int64_t rows, entries;
    int64_t sent, received; /* entries of x */
    int32_t neighbours;     /* the parts that it sends to or receives from */
};

struct part_message {
    int32_t from, to;
    int64_t entries; /* of x; at least 1 */
};

/* In a square matrix x[j] lies with row j. In any other it lies with the first row that needs it, except that
 * blocks split the columns as they do the rows. */
struct partition {
    struct partition_request request; /* with its defaults filled in */
    int32_t *part_of_row;
    struct part *parts;            /* none is empty */
    struct part_message *messages; /* by rising `to`, then `from` */
    int64_t message_count;
    int64_t cut_nets; /* entries of x that are sent at all */
    double seconds;   /* to find it, without counting the above */
    struct arena arena;
};

/* Call partition_free whether or not this succeeds. */
bool partition_create(struct partition *partition, const struct csr *a,
                      const struct partition_request *request, struct error *error);

/* Fewer parts, for far less than it costs to find them. Joins runs of equally many parts, so `parts` must
 * divide their number. METIS numbers its parts by recursive bisection, so such runs lie together. Free
 * `merged` even after a failure. */
bool partition_merge(struct partition *merged, const struct partition *fine, int parts, const struct csr *a,
                     struct error *error);

void partition_free(struct partition *partition);

#endif
