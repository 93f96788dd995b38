/* Trees that share their inputs: the stored form of every selector that is made of trees. */
#ifndef SPMV_PROFILER_LEARN_PAPERS_CART_ENSEMBLE_H
#define SPMV_PROFILER_LEARN_PAPERS_CART_ENSEMBLE_H

#include "profiler/learn/papers/attributes.h"
#include "profiler/learn/selector.h"

enum { ENSEMBLE_TREES_MAX = 256 };

struct cart_ensemble {
    struct attributes attributes;
    struct kinds kinds; /* of a selector that chooses among them */
    int count;
    const struct cart_node *trees[ENSEMBLE_TREES_MAX];
};

/* An ensemble being grown. */
struct cart_ensemble_builder {
    struct attributes attributes;
    struct cart_data data;
    const int *usable;     /* 1 for each sample that has all the attributes, else 0 */
    int *labels, *weights; /* of the next tree, for the caller to fill */
    json_t *trees;
    bool had_rows;
    struct arena arena;
};

/* Unless it fails, it must be finished. */
bool cart_ensemble_begin(struct cart_ensemble_builder *builder, unsigned sources,
                         const struct dataset *dataset, struct error *error);

void cart_ensemble_add_tree(struct cart_ensemble_builder *builder, const struct cart_rules *rules);

/* A random forest: each tree sees a bootstrap sample of the rows that have a weight, and each split the
 * square root of the attributes. */
void cart_ensemble_add_forest(struct cart_ensemble_builder *builder, double effort);

/* Returns {"inputs", "trees"}, and "kinds" unless they are NULL. If no tree had a row, fails with
 * ERROR_NOT_APPLICABLE and `if_empty`. */
json_t *cart_ensemble_finish(struct cart_ensemble_builder *builder, const struct kinds *kinds,
                             const char *if_empty, struct error *error);

/* Leaves the kinds to the caller. */
struct cart_ensemble *cart_ensemble_load(const json_t *stored, int labels, struct arena *arena,
                                         struct error *error);

/* Each tree's label. False if the request lacks an attribute. */
bool cart_ensemble_labels(const struct cart_ensemble *ensemble, const struct request *request,
                          const struct machine *machine, int labels[ENSEMBLE_TREES_MAX]);

#endif
