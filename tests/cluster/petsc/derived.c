/* Attached matrices that PETSc fills from another one, which may write their arrays without a setter. */
#include "tests/cluster/petsc/changes.h"
#include "tests/cluster/petsc/fixture.h"

static PetscErrorCode square(Mat source, MatReuse reuse, Mat *derived)
{
    return MatMatMult(source, source, reuse, PETSC_DEFAULT, derived);
}

static PetscErrorCode galerkin(Mat source, MatReuse reuse, Mat *derived)
{
    return MatPtAP(source, source, reuse, 2, derived);
}

static PetscErrorCode convert(Mat source, MatReuse reuse, Mat *derived)
{
    MatType type;
    PetscCall(MatGetType(source, &type));
    return MatConvert(source, type, reuse, derived);
}

static PetscErrorCode submatrix(Mat source, MatReuse reuse, Mat *derived)
{
    PetscInt first, end;
    IS rows;
    PetscCall(MatGetOwnershipRange(source, &first, &end));
    PetscCall(ISCreateStride(PETSC_COMM_WORLD, (end - first) / 2, first, 2, &rows));
    PetscCall(MatCreateSubMatrix(source, rows, rows, reuse, derived));
    return ISDestroy(&rows);
}

static PetscErrorCode local_rows(Mat source, MatReuse reuse, Mat *derived)
{
    PetscBool distributed;
    PetscCall(PetscObjectTypeCompare((PetscObject)source, MATMPIAIJ, &distributed));
    return distributed ? MatMPIAIJGetLocalMat(source, reuse, derived) : convert(source, reuse, derived);
}

static PetscErrorCode redundant(Mat source, MatReuse reuse, Mat *derived)
{
    return MatCreateRedundantMatrix(source, 1, MPI_COMM_NULL, reuse, derived);
}

static const struct derivation {
    const char *name;
    PetscErrorCode (*derive)(Mat source, MatReuse reuse, Mat *derived);
} derivations[] = {
    {"MatMatMult", square},
    {"MatPtAP", galerkin},
    {"MatTranspose", MatTranspose},
    {"MatConvert", convert},
    {"MatCreateSubMatrix", submatrix},
    {"MatMPIAIJGetLocalMat", local_rows},
    {"MatCreateRedundantMatrix", redundant},
};

static PetscErrorCode check_reuse(const struct derivation *derivation)
{
    Mat source, attached, twin;
    PetscBool agree;
    long products;
    PetscCall(fixture_create(COUPLED, &source));
    PetscCall(derivation->derive(source, MAT_INITIAL_MATRIX, &attached));
    PetscCall(spmv_petsc_attach(attached));
    PetscCall(MatScale(source, 3));
    PetscCall(derivation->derive(source, MAT_REUSE_MATRIX, &attached));
    PetscCall(derivation->derive(source, MAT_INITIAL_MATRIX, &twin));
    PetscCall(fixture_products_agree(attached, twin, &agree));
    PetscCall(fixture_count_products(attached, &products));
    PetscCall(fixture_report(agree && products > 0, derivation->name, "plans follow MAT_REUSE_MATRIX"));
    if (derivation->derive != local_rows)
        PetscCall(fixture_report(library_calls.latest_options.max_extra_bytes == 0, derivation->name,
                                 "the arrays count as PETSc's, so any kernel may serve"));
    PetscCall(MatDestroy(&attached));
    PetscCall(MatDestroy(&twin));
    return MatDestroy(&source);
}

/* As when the operator of a block Jacobi's inner solver is attached. It cannot see the state of the whole. */
static PetscErrorCode check_block(const struct change *change)
{
    Mat matrix, twin, block;
    PetscBool agree;
    PetscCall(fixture_create(COUPLED, &matrix));
    PetscCall(fixture_create(COUPLED, &twin));
    if (change->prepare) {
        PetscCall(change->prepare(matrix));
        PetscCall(change->prepare(twin));
    }
    PetscCall(MatGetDiagonalBlock(matrix, &block));
    PetscCall(spmv_petsc_attach(block));
    PetscCall(change->apply(matrix));
    PetscCall(change->apply(twin));
    PetscCall(fixture_products_agree(matrix, twin, &agree));
    PetscCall(fixture_report(agree, change->name, "a block that is attached alone follows the whole"));
    PetscCall(MatDestroy(&matrix));
    return MatDestroy(&twin);
}

int main(int argc, char **argv)
{
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    for (size_t i = 0; i < PETSC_STATIC_ARRAY_LENGTH(derivations); i++)
        PetscCall(check_reuse(&derivations[i]));
    for (const struct change *change = changes; change->name; change++)
        PetscCall(check_block(change));
    PetscCall(
        fixture_report(library_calls.plans == library_calls.destroyed, "at the end", "no plan is left"));
    return PetscFinalize();
}
