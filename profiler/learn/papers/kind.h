/* Matrices differ in their candidates, so a classifier's classes are *kinds* of kernel: variants with only
 * the settings that change the algorithm. Within a kind, the cost model picks the coding, the instruction
 * set, the sizes and the threads. */
#ifndef SPMV_PROFILER_LEARN_PAPERS_KIND_H
#define SPMV_PROFILER_LEARN_PAPERS_KIND_H

#include "profiler/core/cost/forecast.h"
#include "profiler/learn/papers/cart.h"

enum { KINDS_MAX = CART_CLASSES_MAX };

struct kinds {
    int count;
    struct variant list[KINDS_MAX]; /* one whose family is NULL has been retired, and matches nothing */
};

/* Adds the variant's kind if it is new and there is room. */
void kinds_include(struct kinds *kinds, const struct variant *variant);

/* For each kind, its forecast that takes the least time, or -1. */
void kinds_represent(const struct kinds *kinds, const struct forecast *forecasts, int count,
                     int representatives[KINDS_MAX]);

/* The representative of the kind with the greatest positive merit, or -1. */
int kinds_choose(const struct kinds *kinds, const float *merits, const int representatives[KINDS_MAX]);

json_t *kinds_to_json(const struct kinds *kinds);

bool kinds_from_json(const json_t *json, struct kinds *kinds, struct error *error);

#endif
