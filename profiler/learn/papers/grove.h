/* Trees that share their inputs: the stored form of every selector that is made of trees. */
#ifndef SPMV_PROFILER_LEARN_PAPERS_GROVE_H
#define SPMV_PROFILER_LEARN_PAPERS_GROVE_H

#include "profiler/learn/papers/attributes.h"

enum { GROVE_TREES_MAX = 256 };

struct grove {
    struct attributes attributes;
    int count;
    const struct cart_node *trees[GROVE_TREES_MAX];
};

/* A grove being grown. */
struct nursery {
    struct attributes attributes;
    struct cart_data data;
    const int *usable;     /* 1 for each sample that has all the attributes, else 0 */
    int *labels, *weights; /* of the next tree, for the caller to fill */
    json_t *trees;
    bool had_rows;
    struct arena arena;
};

/* Unless it fails, it must be closed. */
bool nursery_open(struct nursery *nursery, unsigned sources, const struct dataset *dataset,
                  struct error *error);

void nursery_grow(struct nursery *nursery, const struct cart_rules *rules);

/* A random forest: each tree sees a bootstrap sample of the rows that have a weight, and each split the
 * square root of the attributes. */
void nursery_grow_forest(struct nursery *nursery, double effort);

/* Returns {"inputs", "trees"}. If no tree had a row, fails with ERROR_NOT_APPLICABLE and `if_empty`. */
json_t *nursery_close(struct nursery *nursery, const char *if_empty, struct error *error);

bool grove_load(struct grove *grove, const json_t *stored, int labels, struct arena *arena,
                struct error *error);

/* Each tree's label. False if the request lacks an attribute. */
bool grove_labels(const struct grove *grove, const struct request *request, const struct machine *machine,
                  int labels[GROVE_TREES_MAX]);

#endif
