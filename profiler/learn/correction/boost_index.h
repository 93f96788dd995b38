/* Predicts for many rows at once, to the same bits as walking each tree for each row. Every distinct question
 * that the trees ask is answered once, as a set of rows, and a tree is then a few operations on those sets.
 */
#ifndef SPMV_PROFILER_LEARN_CORRECTION_BOOST_INDEX_H
#define SPMV_PROFILER_LEARN_CORRECTION_BOOST_INDEX_H

#include "profiler/learn/correction/boost.h"

struct boost_index;

/* For as long as the ensemble stays as it is. The caller frees it. NULL if memory ran out. */
struct boost_index *boost_index_create(const struct ensemble *ensemble);

/* As ensemble_predict, on which it falls back without an index or memory. */
void boost_index_predict(const struct boost_index *index, const struct ensemble *ensemble,
                         const struct inputs *rows, int count, float *sums);

#endif
