/* A program is all that a multiply needs: phases of tasks, and the memory that they work on. This is the only
 * place where a multiply meets a team of threads. */
#ifndef SPMV_KERNELS_PROGRAM_H
#define SPMV_KERNELS_PROGRAM_H

#include "kernels/base/arena.h"
#include "kernels/task.h"

enum { PHASES_MAX = 4, REFILLS_MAX = 2 };

/* Stored values that can be replaced without converting again. */
struct refill {
    void *slots;
    const uint32_t *origins; /* for each slot, the caller's entry plus one; 0 for padding */
    int64_t count;
};

struct program {
    struct phase phases[PHASES_MAX];
    int phase_count;
    int threads;
    int64_t rows;
    enum value_type value_type;
    enum isa isa;
    bool in_panels;     /* its tasks take up to LANES vectors, and otherwise one */
    bool has_workspace; /* some phase writes to memory of the kernel's, so callers must take turns */
    atomic_uint turn;
    void *staged_x; /* what phases that are not staging read in place of x, or NULL */
    void *staged_y; /* likewise, what they write */

    struct refill refills[REFILLS_MAX];
    int refill_count;
    const void **borrowed_values; /* where a format that reads the caller's values keeps their address */

    const int32_t *order;
    int64_t traffic_bytes;
    struct arena format; /* charged to the caller's budget */
    struct arena notes;  /* a few words per thread, which even the smallest budget allows */
};

/* The caller's product as the phases that are not staging see it. */
struct product program_inner_product(const struct program *program, struct product product);

/* One vector or one panel. `dot` may be NULL; otherwise it receives the sum of conj(x[i]) y[i]. */
void program_run(struct program *program, const struct product *product, double _Complex *dot);

/* Any number of vectors. */
void program_run_many(struct program *program, const struct product *product);

/* Returns false if the program has no way to. */
bool program_refill(struct program *program, const void *values);

#endif
