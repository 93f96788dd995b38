/* Finds the diagonals of a matrix. The offset of a diagonal is column less row. */
#ifndef SPMV_KERNELS_FAMILIES_DIA_DIAGONALS_H
#define SPMV_KERNELS_FAMILIES_DIA_DIAGONALS_H

#include "kernels/base/arena.h"
#include "kernels/catalog/traits.h"

struct diagonals {
    int count;                       /* MANY_DIAGONALS if there are too many to list */
    int64_t offsets[MANY_DIAGONALS]; /* ascending */
    double values[MANY_DIAGONALS];   /* of the main diagonals: the commonest finite value of each */
    double share;                    /* of the sampled entries, on the main diagonals */
    double constant_share;           /* those that also have their diagonal's value */
};

/* These fail only for lack of memory. */

/* Every diagonal that has an entry. */
bool diagonals_find_all(const struct csr *a, int threads, struct arena *scratch, struct diagonals *found);

/* The diagonals that are full enough in a sample of the rows to be worth storing whole. */
bool diagonals_find_main(const struct csr *a, int64_t sample_entries, struct arena *scratch,
                         struct diagonals *found);

/* The index of an offset, or -1. */
int diagonals_index(const struct diagonals *diagonals, int64_t offset);

#endif
