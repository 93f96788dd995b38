/* The public forms of a matrix. */
#include "client/lib/arguments.h"

bool bytes_are_zero(const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (((const char *)bytes)[i] != 0)
            return false;
    return true;
}

/* The fields that every form has under the same names. */
struct common_fields {
    const void *values;
    int32_t index_type, value_type, base, symmetry;
    const void *reserved;
    size_t reserved_bytes;
};

#define COMMON_FIELDS(matrix)                                                                                \
    ((struct common_fields){(matrix)->values, (matrix)->index_type, (matrix)->value_type, (matrix)->base,    \
                            (matrix)->symmetry, (matrix)->reserved, sizeof((matrix)->reserved)})

static bool translate(enum form form, struct csr arrays, struct common_fields fields, struct input *input,
                      struct error *error)
{
    static const enum value_type types[] = {[SPMV_FLOAT64] = VALUE_F64,
                                            [SPMV_FLOAT32] = VALUE_F32,
                                            [SPMV_COMPLEX128] = VALUE_C128,
                                            [SPMV_COMPLEX64] = VALUE_C64};
    static const enum mirroring mirrorings[] = {[SPMV_GENERAL] = MIRROR_NONE,
                                                [SPMV_SYMMETRIC] = MIRROR_SAME,
                                                [SPMV_HERMITIAN] = MIRROR_CONJUGATE,
                                                [SPMV_SKEW] = MIRROR_NEGATIVE};
    if (fields.index_type < SPMV_INT32 || fields.index_type > SPMV_INT64_PTR)
        return FAIL(error, ERROR_INVALID, "index_type is %d, which is no spmv_index_type", fields.index_type);
    if (fields.value_type < SPMV_FLOAT64 || fields.value_type > SPMV_COMPLEX64)
        return FAIL(error, ERROR_INVALID, "value_type is %d, which is no spmv_value_type", fields.value_type);
    if (fields.symmetry < SPMV_GENERAL || fields.symmetry > SPMV_SKEW)
        return FAIL(error, ERROR_INVALID, "symmetry is %d, which is no spmv_symmetry", fields.symmetry);
    if (fields.base != 0 && fields.base != 1)
        return FAIL(error, ERROR_INVALID, "base is %d, but must be 0 or 1", fields.base);
    if (!bytes_are_zero(fields.reserved, fields.reserved_bytes))
        return FAIL(error, ERROR_INVALID,
                    "the matrix's reserved fields must be zero; initialise the whole struct");
    arrays.values = fields.values;
    arrays.wide_ptr = fields.index_type != SPMV_INT32;
    arrays.wide_col = fields.index_type == SPMV_INT64;
    arrays.base = fields.base;
    arrays.value_type = types[fields.value_type];
    *input = (struct input){form, arrays, mirrorings[fields.symmetry], .block_size = 1};
    if (input->mirroring == MIRROR_CONJUGATE && !value_is_complex(arrays.value_type))
        input->mirroring = MIRROR_SAME;
    return true;
}

static bool fail_for_null(struct error *error)
{
    return FAIL(error, ERROR_INVALID, "the matrix is NULL");
}

bool input_of_csr(const spmv_csr *matrix, struct input *input, struct error *error)
{
    if (!matrix)
        return fail_for_null(error);
    struct csr arrays = {matrix->rows, matrix->cols, .row_ptr = matrix->row_ptr, .col_idx = matrix->col_idx};
    return translate(FORM_CSR, arrays, COMMON_FIELDS(matrix), input, error);
}

bool input_of_csc(const spmv_csc *matrix, struct input *input, struct error *error)
{
    if (!matrix)
        return fail_for_null(error);
    struct csr arrays = {matrix->cols, matrix->rows, .row_ptr = matrix->col_ptr, .col_idx = matrix->row_idx};
    return translate(FORM_CSC, arrays, COMMON_FIELDS(matrix), input, error);
}

bool input_of_coo(const spmv_coo *matrix, struct input *input, struct error *error)
{
    if (!matrix)
        return fail_for_null(error);
    struct csr arrays = {matrix->rows, matrix->cols, matrix->nnz, .row_ptr = matrix->row_idx,
                         .col_idx = matrix->col_idx};
    return translate(FORM_COO, arrays, COMMON_FIELDS(matrix), input, error);
}

bool input_of_bsr(const spmv_bsr *matrix, struct input *input, struct error *error)
{
    if (!matrix)
        return fail_for_null(error);
    if (matrix->block_size < 1)
        return FAIL(error, ERROR_INVALID, "block_size is %d, but must be at least 1", matrix->block_size);
    if (matrix->block_layout != SPMV_ROW_MAJOR && matrix->block_layout != SPMV_COLUMN_MAJOR)
        return FAIL(error, ERROR_INVALID, "block_layout is %d, which is no spmv_layout",
                    matrix->block_layout);
    struct csr arrays = {matrix->block_rows, matrix->block_cols, .row_ptr = matrix->row_ptr,
                         .col_idx = matrix->col_idx};
    if (!translate(FORM_BSR, arrays, COMMON_FIELDS(matrix), input, error))
        return false;
    input->block_size = matrix->block_size;
    input->column_major_blocks = matrix->block_layout == SPMV_COLUMN_MAJOR;
    return true;
}
