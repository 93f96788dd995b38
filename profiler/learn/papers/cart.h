/* Classification trees, grown by Gini impurity and pruned by cost and complexity (Breiman and others). */
#ifndef SPMV_PROFILER_LEARN_PAPERS_CART_H
#define SPMV_PROFILER_LEARN_PAPERS_CART_H

#include "kernels/base/arena.h"
#include "kernels/base/error.h"

#include <jansson.h>

enum { CART_COLUMNS_MAX = 256, CART_CLASSES_MAX = 128, CART_DEPTH_MAX = 32 };

/* Inputs, sorted once for all the trees that are grown on them. */
struct cart_data {
    int rows, columns;
    const int32_t *values; /* column after column */
    int *orders;           /* for each column, the rows by its value */
};

struct cart_rules {
    int label_bits; /* 0: a label is one class. Otherwise it is a set of this many, each predicted apart */
    int depth_limit;
    int leaf_weight; /* the least that a leaf holds */
    double pruning;  /* a leaf must remove this much impurity, weighted by its share of the rows */
    int tries;       /* a split is the best in this many columns, drawn by `seed`; 0 for all */
    uint64_t seed;
};

/* A tree is an array of these, in preorder. */
struct cart_node {
    int32_t column; /* negative in a leaf */
    int32_t value;  /* rows with no more than this go to the next node; in a leaf, the label */
    int32_t right;  /* how far on the other rows go */
};

/* Fills data->orders. */
bool cart_sort(struct cart_data *data, struct arena *arena);

/* Returns the stored form, or NULL for lack of memory: in preorder, the column and value of each split, and
 * -1 - label for each leaf. A row counts `weights` times, which may be 0. */
json_t *cart_grow(const struct cart_data *data, const int *labels, const int *weights,
                  const struct cart_rules *rules);

const struct cart_node *cart_load(const json_t *stored, int columns, int labels, struct arena *arena,
                                  struct error *error);

static inline int cart_label(const struct cart_node *node, const int32_t *values)
{
    while (node->column >= 0)
        node += values[node->column] <= node->value ? 1 : node->right;
    return node->value;
}

#endif
