/* A matrix in whatever form the caller has it. */
#ifndef SPMV_KERNELS_INPUT_INPUT_H
#define SPMV_KERNELS_INPUT_INPUT_H

#include "kernels/base/csr.h"

enum form { FORM_CSR, FORM_CSC, FORM_COO, FORM_BSR };

/* What an entry (i, j) of one triangle says of (j, i). */
enum mirroring { MIRROR_NONE, MIRROR_SAME, MIRROR_NEGATIVE, MIRROR_CONJUGATE };

static inline double _Complex mirror_image(enum mirroring mirroring, double _Complex value)
{
    if (mirroring == MIRROR_CONJUGATE)
        return complex_of(__real__ value, -__imag__ value);
    return mirroring == MIRROR_NEGATIVE ? -value : value;
}

struct input {
    enum form form;
    /* For CSC, the transpose. For BSR, the blocks. For COO, row_ptr is each entry's row, as wide as its
     * column. */
    struct csr arrays;
    enum mirroring mirroring;
    int block_size; /* 1 but for BSR */
    bool column_major_blocks;
};

static inline int64_t input_rows(const struct input *input)
{
    return (input->form == FORM_CSC ? input->arrays.cols : input->arrays.rows) * input->block_size;
}

static inline int64_t input_cols(const struct input *input)
{
    return (input->form == FORM_CSC ? input->arrays.rows : input->arrays.cols) * input->block_size;
}

/* The length of the caller's array of values. */
static inline int64_t input_values(const struct input *input)
{
    return input->arrays.nnz * input->block_size * input->block_size;
}

/* Checks everything that the arrays say, naming the place of the first fault, and sets arrays.nnz. */
bool input_validate(struct input *input, int threads, struct error *error);

/* Whether `arrays` is, as it stands, the CSR of the matrix or, with `transposed`, of its transpose. */
bool input_is_rows(const struct input *input, bool transposed);

#endif
