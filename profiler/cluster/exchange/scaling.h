/* How a multiply scales over MPI ranks, on a cluster whose nodes are all like one twin. */
#ifndef SPMV_PROFILER_CLUSTER_EXCHANGE_SCALING_H
#define SPMV_PROFILER_CLUSTER_EXCHANGE_SCALING_H

#include "kernels/catalog/variant.h"
#include "profiler/cluster/exchange/placement.h"
#include "profiler/cluster/partition/partition.h"

enum { RANK_COUNTS_MAX = 64 };

struct rank_counts {
    int count;
    int ranks[RANK_COUNTS_MAX]; /* rising */
};

/* As in "1,6,48" or "2,4,...,1024". The dots continue the numbers before them, by a constant difference or a
 * constant ratio, up to the number after. Where both would do, as after "2,4", the ratio is taken if it
 * reaches that number exactly. An error continues a sentence that names the list. */
bool rank_counts_parse(const char *text, struct rank_counts *counts, struct error *error);

/* More ranks pay if they are this much faster for each doubling. */
#define SCALING_GAIN_PER_DOUBLING 1.25

/* Above this many entries, a partition is found by merging the parts of a finer one where that can be. */
enum { SCALING_MERGE_ENTRIES = 1000000 };

/* For `objective`: cut where that applies and is quick, and otherwise blocks. */
enum { OBJECTIVE_DEFAULT = -1 };

struct scaling_request {
    struct rank_counts counts;
    struct seating seating;
    int objective;       /* enum partition_objective */
    bool partition_each; /* never merge */
    bool reproducible;
    int64_t calls;
    void (*progress)(int ranks); /* before each number, if the matrix is large; may be NULL */
};

struct rank_forecast {
    struct part part;
    struct variant kernel; /* of its block with more entries */
    double compute_seconds, setup_seconds;
    struct exchange_time exchange;
};

struct scaling_point {
    int ranks, nodes;
    int merged_from; /* the parts of the partition that was merged; 0 if it has its own */
    struct rank_forecast *by_rank;
    int slowest; /* by compute and staircase exchange together */
    int64_t messages[LINK_LEVELS], bytes[LINK_LEVELS];
    double imbalance;                      /* the most entries of a rank, over the mean */
    double compute_seconds, setup_seconds; /* these three: the longest of any rank */
    struct exchange_time exchange;
    double seconds;             /* one multiply: the slowest rank's */
    double speedup, efficiency; /* against one rank */
    bool pays;
};

struct scaling {
    struct scaling_request request; /* with its defaults filled in */
    int count;
    struct scaling_point points[RANK_COUNTS_MAX + 1]; /* the first is for one rank */
    int fastest_ranks;
    int pays_up_to_ranks; /* the last that pays */
    struct remarks assumptions;
    struct arena arena;
};

/* Leaves out numbers of ranks beyond the rows, and says so. Free the result even after a failure. */
bool scaling_predict(struct scaling *scaling, const struct csr *a, const struct twin *twin,
                     const struct scaling_request *request, struct error *error);
void scaling_free(struct scaling *scaling);

/* Fills in what follows from the points' ranks and seconds. */
void scaling_judge(struct scaling *scaling);

/* Where scaling stops paying, in a sentence or two. */
void scaling_verdict(const struct scaling *scaling, char verdict[REMARK_BYTES]);

/* The answer of POST /v1/scaling, less "warnings". */
json_t *scaling_to_json(const struct scaling *scaling, const struct csr *a, const struct twin *twin,
                        bool per_rank);

#endif
