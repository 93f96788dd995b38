#include "client/petsc/methods.h"

#include "client/petsc/block.h"

typedef PetscErrorCode (*plain_product)(Mat, Vec, Vec);
typedef PetscErrorCode (*adding_product)(Mat, Vec, Vec, Vec);

const MatOperation method_slots[PRODUCTS] = {MATOP_MULT, MATOP_MULT_ADD, MATOP_MULT_TRANSPOSE,
                                             MATOP_MULT_TRANSPOSE_ADD};
const MatType kind_types[KINDS] = {MATSEQAIJ, MATMPIAIJ};
method native_methods[KINDS][PRODUCTS], native_insertion[KINDS];

static PetscErrorCode planned_mult(Mat block, Vec x, Vec z)
{
    return block_multiply(block, SPMV_FORWARD, x, NULL, z);
}

static PetscErrorCode planned_mult_add(Mat block, Vec x, Vec y, Vec z)
{
    return block_multiply(block, SPMV_FORWARD, x, y, z);
}

static PetscErrorCode planned_mult_transpose(Mat block, Vec x, Vec z)
{
    return block_multiply(block, SPMV_TRANSPOSE, x, NULL, z);
}

static PetscErrorCode planned_mult_transpose_add(Mat block, Vec x, Vec y, Vec z)
{
    return block_multiply(block, SPMV_TRANSPOSE, x, y, z);
}

const method block_methods[PRODUCTS] = {(method)planned_mult, (method)planned_mult_add,
                                        (method)planned_mult_transpose, (method)planned_mult_transpose_add};

PetscErrorCode method_call(method product, Mat matrix, Vec x, Vec y, Vec z)
{
    return y ? ((adding_product)product)(matrix, x, y, z) : ((plain_product)product)(matrix, x, z);
}

PetscErrorCode methods_get(Mat matrix, method products[PRODUCTS])
{
    PetscFunctionBeginUser;
    for (int i = 0; i < PRODUCTS; i++)
        PetscCall(MatGetOperation(matrix, method_slots[i], &products[i]));
    PetscFunctionReturn(0);
}

PetscErrorCode methods_set(Mat matrix, const method products[PRODUCTS])
{
    PetscFunctionBeginUser;
    for (int i = 0; i < PRODUCTS; i++)
        PetscCall(MatSetOperation(matrix, method_slots[i], products[i]));
    PetscFunctionReturn(0);
}

/* From a matrix that nobody has touched. */
PetscErrorCode methods_learn_native(enum kind kind)
{
    Mat fresh;

    PetscFunctionBeginUser;
    if (native_methods[kind][MULT])
        PetscFunctionReturn(0);
    PetscCall(MatCreate(PETSC_COMM_SELF, &fresh));
    PetscCall(MatSetSizes(fresh, 0, 0, 0, 0));
    PetscCall(MatSetType(fresh, kind_types[kind]));
    PetscCall(methods_get(fresh, native_methods[kind]));
    PetscCall(MatGetOperation(fresh, MATOP_SET_VALUES, &native_insertion[kind]));
    PetscCall(MatDestroy(&fresh));
    PetscFunctionReturn(0);
}
