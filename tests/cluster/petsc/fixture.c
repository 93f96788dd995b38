#include "tests/cluster/petsc/fixture.h"

#include <sched.h>
#include <time.h>

enum { SIDE = 24, ROWS = SIDE * SIDE };

struct calls library_calls;

spmv_status __real_spmv_plan_create(spmv_plan **plan, const spmv_csr *matrix, const spmv_options *options);
spmv_status __real_spmv_plan_update_values(spmv_plan *plan, const void *values);
void __real_spmv_plan_destroy(spmv_plan *plan);
spmv_status __real_spmv_apply(const spmv_plan *plan, spmv_operation operation, const void *alpha,
                              const void *x, const void *beta, void *y);
__typeof__(spmv_plan_create) __wrap_spmv_plan_create;
__typeof__(spmv_plan_update_values) __wrap_spmv_plan_update_values;
__typeof__(spmv_plan_destroy) __wrap_spmv_plan_destroy;
__typeof__(spmv_apply) __wrap_spmv_apply;

/* Where it may, the plan multiplies from a copy, as converted kernels do, so that a missed change shows. */
spmv_status __wrap_spmv_plan_create(spmv_plan **plan, const spmv_csr *matrix, const spmv_options *options)
{
    spmv_options copying = library_calls.latest_options = *options;
    copying.copy_matrix = !getenv("BORROW_ARRAYS") && options->max_extra_bytes != 1;
    spmv_status status = __real_spmv_plan_create(plan, matrix, &copying);
    library_calls.plans += status == SPMV_OK;
    return status;
}

spmv_status __wrap_spmv_plan_update_values(spmv_plan *plan, const void *values)
{
    library_calls.updates++;
    return __real_spmv_plan_update_values(plan, values);
}

void __wrap_spmv_plan_destroy(spmv_plan *plan)
{
    library_calls.destroyed += plan != NULL;
    __real_spmv_plan_destroy(plan);
}

spmv_status __wrap_spmv_apply(const spmv_plan *plan, spmv_operation operation, const void *alpha,
                              const void *x, const void *beta, void *y)
{
    library_calls.products++;
    return __real_spmv_apply(plan, operation, alpha, x, beta, y);
}

/* A waiting rank calls this. On a busy machine a real yield costs a whole time slice, and a nap does not. */
int sched_yield(void)
{
    return nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
}

PetscErrorCode fixture_assemble(Mat matrix)
{
    PetscCall(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
    return MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY);
}

static PetscScalar entry(enum shape shape, PetscInt row, PetscInt col)
{
    PetscInt apart = PetscAbsInt(shape == NODES ? row / 3 - col / 3 : row - col);
    PetscScalar coupling = -0.5 - (double)((row + col) % 7) / 16;
    if (row == col)
        return shape == NODES ? 14 : 4.25;
    if (apart <= 1 || apart == SIDE)
        return coupling;
    return (shape == COUPLED || shape == WIDE) && apart == ROWS / 2 ? coupling / 2 : 0;
}

PetscErrorCode fixture_create(enum shape shape, Mat *matrix)
{
    PetscInt rows = shape == TINY ? 3 : ROWS, cols = shape == WIDE ? rows + 37 : rows, first, end;
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, rows, cols, PetscMin(cols, 16), NULL,
                           PetscMin(cols, 16), NULL, matrix));
    PetscCall(MatSetOption(*matrix, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    PetscCall(MatGetOwnershipRange(*matrix, &first, &end));
    for (PetscInt row = first; row < end; row++)
        for (PetscInt col = 0; col < cols; col++)
            if (entry(shape, row, col) != 0)
                PetscCall(MatSetValue(*matrix, row, col, entry(shape, row, col), INSERT_VALUES));
    return fixture_assemble(*matrix);
}

struct product {
    PetscErrorCode (*plain)(Mat, Vec, Vec);
    PetscErrorCode (*adding)(Mat, Vec, Vec, Vec);
    PetscBool transposed, in_place;
};

static PetscErrorCode compute(const struct product *product, Mat matrix, Vec x, Vec y, Vec z)
{
    if (product->in_place) {
        PetscCall(VecCopy(y, z));
        return product->adding(matrix, x, z, z);
    }
    PetscCall(VecSet(z, 1e30));
    return product->plain ? product->plain(matrix, x, z) : product->adding(matrix, x, y, z);
}

static PetscErrorCode compare(const struct product *product, Mat attached, Mat twin, PetscReal bound,
                              PetscBool *agree)
{
    const PetscScalar *errors;
    PetscInt length;
    Vec x, y, found, expected;
    PetscCall(product->transposed ? MatCreateVecs(twin, &y, &x) : MatCreateVecs(twin, &x, &y));
    PetscCall(VecDuplicate(y, &found));
    PetscCall(VecDuplicate(y, &expected));
    PetscCall(VecSetRandom(x, NULL));
    PetscCall(VecSetRandom(y, NULL));
    PetscCall(compute(product, attached, x, y, found));
    PetscCall(compute(product, twin, x, y, expected));
    PetscCall(VecAXPY(found, -1, expected));
    PetscCall(VecGetLocalSize(found, &length));
    PetscCall(VecGetArrayRead(found, &errors));
    for (PetscInt i = 0; i < length; i++)
        *agree = *agree && PetscAbsScalar(errors[i]) <= bound;
    PetscCall(VecRestoreArrayRead(found, &errors));
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&y));
    PetscCall(VecDestroy(&found));
    return VecDestroy(&expected);
}

PetscErrorCode fixture_products_agree(Mat attached, Mat twin, PetscBool *agree)
{
    static const struct product products[] = {
        {.plain = MatMult},
        {.adding = MatMultAdd},
        {.adding = MatMultAdd, .in_place = PETSC_TRUE},
        {.plain = MatMultTranspose, .transposed = PETSC_TRUE},
        {.plain = MatMultHermitianTranspose, .transposed = PETSC_TRUE},
        {.adding = MatMultTransposeAdd, .transposed = PETSC_TRUE},
        {.adding = MatMultTransposeAdd, .transposed = PETSC_TRUE, .in_place = PETSC_TRUE},
    };
    enum { LONGEST_ROW = 16 };
    PetscReal norm;
    PetscCall(MatNorm(twin, NORM_INFINITY, &norm));
    /* x and y are drawn from the unit square, and columns are about as heavy as rows. */
    PetscReal bound = 2 * (LONGEST_ROW + 3) * PETSC_MACHINE_EPSILON * 2 * (norm + 1);
    *agree = PETSC_TRUE;
    for (size_t i = 0; i < PETSC_STATIC_ARRAY_LENGTH(products); i++)
        PetscCall(compare(&products[i], attached, twin, bound, agree));
    return 0;
}

PetscErrorCode fixture_count_products(Mat matrix, long *products)
{
    Vec x, y;
    long before = library_calls.products;
    PetscCall(MatCreateVecs(matrix, &x, &y));
    PetscCall(MatMult(matrix, x, y));
    *products = library_calls.products - before;
    PetscCall(VecDestroy(&x));
    return VecDestroy(&y);
}

PetscErrorCode fixture_report(int holds, const char *subject, const char *claim)
{
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_LAND, PETSC_COMM_WORLD));
    return PetscPrintf(PETSC_COMM_WORLD, "%s - %s: %s\n", holds ? "ok" : "not ok", subject, claim);
}
