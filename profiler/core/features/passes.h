/* The passes of features_extract. Each fills some traits; those that return bool fail only for lack of
 * memory. */
#ifndef SPMV_PROFILER_CORE_FEATURES_PASSES_H
#define SPMV_PROFILER_CORE_FEATURES_PASSES_H

#include "kernels/base/numbers.h"
#include "profiler/core/features/features.h"

struct extraction {
    const struct csr *a;
    int threads;
    int64_t sample_entries; /* about how many a sampled pass may look at */
    bool hurried;           /* there are too few calls for a pass over all values to pay */
    bool hashes;            /* for a fingerprint */
    bool guesses; /* the class of the values from a sample, since conversion will check what it uses */
    bool dear;    /* there is time for features that cost tens of multiplies */
    bool exact;   /* sampled passes look at everything */
    struct traits *traits;
    struct arena scratch;
};

/* Row lengths and sortedness, exactly. Returns a hash of the pattern. */
uint64_t scan_pattern(const struct extraction *extraction);

/* Padding, index reach, runs and shared patterns, from windows of rows. */
bool sample_windows(struct extraction *extraction);

/* Misses on x, and what packing or an ordering could do about them. */
bool sample_locality(struct extraction *extraction);

void sample_surprise(const struct extraction *extraction);

void find_symmetry(const struct extraction *extraction);

/* Replaces the estimates of the main diagonals and of the misses on x. */
bool count_exactly(struct extraction *extraction);

bool classify_values(struct extraction *extraction);

/* Fills traits->statistics if there is memory. */
void add_statistics(const struct extraction *extraction);

/* The row that holds an entry. */
int64_t row_of_entry(const struct csr *a, int64_t entry);

/* The `index`th of a fixed sequence of entries spread over a matrix that has some. */
static inline int64_t sampled_entry(const struct csr *a, int64_t index)
{
    return (int64_t)(scramble(index + 1) % a->nnz);
}

#endif
