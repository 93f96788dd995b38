/* What a classifier is told of a request: one paper's features, and the thread count. */
#ifndef SPMV_PROFILER_LEARN_PAPERS_ATTRIBUTES_H
#define SPMV_PROFILER_LEARN_PAPERS_ATTRIBUTES_H

#include "profiler/core/features/features.h"
#include "profiler/learn/papers/cart.h"
#include "profiler/learn/sample.h"

/* A value is a decimal logarithm in units of this, so that trees and their stored form are exact. */
#define ATTRIBUTE_UNIT 1e-4

struct attributes {
    int count;
    int16_t ids[CART_COLUMNS_MAX];
};

/* `sources` is a set of enum feature_source. */
struct attributes attributes_of(unsigned sources);

/* False if the request lacks any. */
bool attributes_read(const struct attributes *attributes, const struct request *request,
                     const struct machine *machine, int32_t values[CART_COLUMNS_MAX]);

/* Fills `data`, sorted, with a row for each sample. Returns each row's weight: 1, or 0 if it lacks a value.
 */
int *attributes_tabulate(const struct attributes *attributes, const struct dataset *dataset,
                         struct cart_data *data, struct arena *arena, struct error *error);

/* By name, so that the feature table may grow. */
json_t *attributes_to_json(const struct attributes *attributes);

bool attributes_from_json(const json_t *json, struct attributes *attributes, struct error *error);

#endif
