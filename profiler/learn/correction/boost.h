/* Gradient-boosted trees. XGBoost grows them; predicting and storing need nothing but this form. */
#ifndef SPMV_PROFILER_LEARN_CORRECTION_BOOST_H
#define SPMV_PROFILER_LEARN_CORRECTION_BOOST_H

#include "kernels/base/arena.h"
#include "profiler/learn/correction/inputs.h"

#include <jansson.h>

enum {
    BOOST_DEPTH = 6,
    BOOST_SPLITS = (1 << BOOST_DEPTH) - 1,
    BOOST_NODES = 2 * BOOST_SPLITS + 1,
    BOOST_TREES_MAX = 1200,
};

/* Complete, so that predicting has no branch to mispredict: node n goes on to 2 n + 1, or to 2 n + 2 if its
 * input is above its threshold. */
struct boosted_tree {
    struct {
        uint16_t input, threshold;
    } splits[BOOST_SPLITS];
    float values[BOOST_NODES]; /* at a split, the mean of the leaves below */
};

struct ensemble {
    int count;
    struct boosted_tree *trees;
    const struct boost_index *index; /* of these trees, and perhaps of more after them */
};

/* Rows of one *group*, which are consecutive, share most of their error. */
struct boosting {
    int row_count, group_count;
    const struct inputs *rows;
    const float *targets, *weights;
    const int *group_starts; /* and then the end */
    double shared_error;     /* the share of a group's mean error that the trees are not to chase */
    int trees;
    double rate;
    double *gains; /* NULL, or for each input a sum to which its splits' gains are added */
};

/* Adds trees that fit what the ensemble still gets wrong, and drops its index. ERROR_NOT_APPLICABLE in a
 * build without XGBoost. */
bool ensemble_grow(struct ensemble *ensemble, const struct boosting *boosting, struct arena *arena,
                   struct error *error);

/* These two fail only for lack of memory. Predicting needs the index. */
bool ensemble_index(struct ensemble *ensemble, struct arena *arena);
bool ensemble_predict(const struct ensemble *ensemble, const struct inputs *rows, int count, float *sums);

/* Adds to each input's credit what its splits did to the row's prediction, times `sign`. */
void ensemble_credit(const struct ensemble *ensemble, const struct inputs *row, double sign,
                     double credits[INPUTS_MAX]);

json_t *ensemble_to_json(const struct ensemble *ensemble);

/* With its index. Stored input i is now input_map[i], of which there are `input_count`. */
bool ensemble_from_json(const json_t *json, const int *input_map, int input_count, struct ensemble *ensemble,
                        struct arena *arena, struct error *error);

#endif
