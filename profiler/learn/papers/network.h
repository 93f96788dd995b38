/* A fully connected classifier, with rectified hidden layers and a softmax over the classes on offer. */
#ifndef SPMV_PROFILER_LEARN_PAPERS_NETWORK_H
#define SPMV_PROFILER_LEARN_PAPERS_NETWORK_H

#include "kernels/base/arena.h"

enum { NETWORK_LAYERS = 5, NETWORK_WIDTH_MAX = 128 };

struct network {
    int widths[NETWORK_LAYERS + 1]; /* the inputs first, the classes last */
    /* Layer after layer: the weights out of each unit in turn, and then the biases. */
    float *weights;
};

struct network_example {
    float inputs[NETWORK_WIDTH_MAX];
    bool offered[NETWORK_WIDTH_MAX];
    int label; /* one of those offered */
};

struct network_schedule {
    int epochs;   /* at most */
    int patience; /* stop once this many bring no progress on the examples that were set aside */
    float rate, dropout, decay;
};

int network_weight_count(const struct network *network);

/* The probability of each class. Those not on offer have none, and at least one must be. */
void network_predict(const struct network *network, const struct network_example *example, float *chances);

/* Returns the cross-entropy, and adds its gradient to `gradient`. `seed` draws the units that drop out. */
float network_gradient(const struct network *network, const struct network_example *example, float dropout,
                       uint64_t *seed, float *gradient);

/* By Adam, from random weights, which are allocated in the arena. Fails only for lack of memory. */
bool network_train(struct network *network, const struct network_example *examples, int count,
                   const struct network_schedule *schedule, struct arena *arena);

#endif
