/* Writes to a matrix's arrays that PETSc is not told of. */
#include "tests/cluster/petsc/fixture.h"

/* This rank's rows, as the diagonal and the off-diagonal block. The second has global columns. */
struct arrays {
    PetscInt *row_ptr[2], *col_idx[2];
    PetscScalar *values[2];
};

static PetscErrorCode split_rows(Mat source, struct arrays *arrays)
{
    PetscInt first, end, length, filled[2] = {0};
    const PetscInt *cols;
    const PetscScalar *values;
    MatInfo info;
    PetscCall(MatGetOwnershipRange(source, &first, &end));
    PetscCall(MatGetInfo(source, MAT_LOCAL, &info));
    for (int part = 0; part < 2; part++)
        PetscCall(PetscCalloc3(end - first + 1, &arrays->row_ptr[part], info.nz_used, &arrays->col_idx[part],
                               info.nz_used, &arrays->values[part]));
    for (PetscInt row = first; row < end; row++) {
        PetscCall(MatGetRow(source, row, &length, &cols, &values));
        for (PetscInt i = 0; i < length; i++) {
            int part = cols[i] < first || cols[i] >= end;
            arrays->col_idx[part][filled[part]] = part ? cols[i] : cols[i] - first;
            arrays->values[part][filled[part]++] = values[i];
        }
        PetscCall(MatRestoreRow(source, row, &length, &cols, &values));
        for (int part = 0; part < 2; part++)
            arrays->row_ptr[part][row - first + 1] = filled[part];
    }
    return 0;
}

static PetscErrorCode create_on(struct arrays *own, Mat like, Mat *matrix)
{
    PetscInt rows, all_rows;
    PetscCall(split_rows(like, own));
    PetscCall(MatGetLocalSize(like, &rows, NULL));
    PetscCall(MatGetSize(like, &all_rows, NULL));
    if (rows == all_rows)
        return MatCreateSeqAIJWithArrays(PETSC_COMM_WORLD, rows, rows, own->row_ptr[0], own->col_idx[0],
                                         own->values[0], matrix);
    return MatCreateMPIAIJWithSplitArrays(PETSC_COMM_WORLD, rows, rows, all_rows, all_rows, own->row_ptr[0],
                                          own->col_idx[0], own->values[0], own->row_ptr[1], own->col_idx[1],
                                          own->values[1], matrix);
}

/* In each block, adds to the value at a fraction of its array, or doubles every value. */
enum { EVERY_VALUE = -1 };
static PetscErrorCode write_unseen(Mat matrix, double fraction)
{
    Mat blocks[2] = {matrix};
    PetscBool distributed;
    PetscCall(PetscObjectTypeCompare((PetscObject)matrix, MATMPIAIJ, &distributed));
    if (distributed)
        PetscCall(MatMPIAIJGetSeqAIJ(matrix, &blocks[0], &blocks[1], NULL));
    for (int part = 0; part < 2 && blocks[part]; part++) {
        PetscScalar *values;
        MatInfo info;
        PetscCall(MatGetInfo(blocks[part], MAT_LOCAL, &info));
        PetscCall(MatSeqAIJGetCSRAndMemType(blocks[part], NULL, NULL, &values, NULL));
        if (fraction != EVERY_VALUE)
            values[(PetscInt)(fraction * info.nz_used)] += 1;
        for (PetscInt i = 0; fraction == EVERY_VALUE && i < info.nz_used; i++)
            values[i] *= 2;
    }
    return 0;
}

static const struct scene {
    const char *name, *options;
    PetscBool own_arrays, assembles;
    double first_write;
    PetscBool in_place; /* in the end */
} scenes[] = {
    {"the program's arrays", "", .own_arrays = PETSC_TRUE, .in_place = PETSC_TRUE},
    {"the program's arrays, transposed", "-spmv_transpose", .own_arrays = PETSC_TRUE, .in_place = PETSC_TRUE},
    {"the program's arrays, reproducibly", "-spmv_transpose -spmv_reproducible", .own_arrays = PETSC_TRUE},
    {"the program's arrays under a forced kernel", "-spmv_kernel sell", .own_arrays = PETSC_TRUE},
    {"the program's arrays, assembled after each write", "-spmv_watch_arrays no", .own_arrays = PETSC_TRUE,
     .assembles = PETSC_TRUE},
    {"PETSc's arrays, rescaled first", "", .first_write = EVERY_VALUE, .in_place = PETSC_TRUE},
    {"PETSc's arrays, watched", "-spmv_watch_arrays", .in_place = PETSC_TRUE},
    {"PETSc's arrays, assembled after each write", "", .assembles = PETSC_TRUE, .first_write = EVERY_VALUE},
};

static PetscErrorCode check_scene(const struct scene *scene)
{
    const double writes[] = {scene->first_write, 0.1, EVERY_VALUE, 0.5, 0.99};
    struct arrays own = {0};
    Mat matrix, twin;
    PetscOptions options;
    const spmv_plan *plan;
    PetscBool agree;
    long products;
    int holds = 1;
    PetscCall(fixture_create(COUPLED, &twin));
    PetscCall(scene->own_arrays ? create_on(&own, twin, &matrix) : fixture_create(COUPLED, &matrix));
    PetscCall(PetscOptionsCreate(&options));
    PetscCall(PetscOptionsInsertString(options, scene->options));
    PetscCall(PetscObjectSetOptions((PetscObject)matrix, options));
    PetscCall(spmv_petsc_attach(matrix));
    long plans = library_calls.plans;
    for (size_t i = 0; i < PETSC_STATIC_ARRAY_LENGTH(writes); i++) {
        PetscCall(write_unseen(matrix, writes[i]));
        PetscCall(write_unseen(twin, writes[i]));
        if (scene->assembles)
            PetscCall(fixture_assemble(matrix));
        PetscCall(fixture_products_agree(matrix, twin, &agree));
        PetscCall(fixture_count_products(matrix, &products));
        holds &= agree && products > 0;
    }
    PetscCall(fixture_report(holds, scene->name, "plans give PETSc's products after each write"));
    PetscCall(spmv_petsc_get_plans(matrix, &plan, NULL));
    PetscBool converted = strncmp(spmv_plan_kernel(plan), "sell/", strlen("sell/")) == 0;
    PetscCall(fixture_report(converted != scene->in_place && library_calls.plans - plans <= products,
                             scene->name,
                             scene->in_place ? "are read in place, after one new plan at most"
                                             : "are converted, after one new plan at most"));
    PetscCall(MatDestroy(&matrix));
    for (int part = 0; part < 2; part++)
        PetscCall(PetscFree3(own.row_ptr[part], own.col_idx[part], own.values[part]));
    PetscCall(PetscOptionsDestroy(&options));
    return MatDestroy(&twin);
}

int main(int argc, char **argv)
{
    /* A block is then converted wherever that is allowed, and otherwise read where it lies. */
    setenv("SPMV_KERNEL", "sell", 1);
    setenv("BORROW_ARRAYS", "1", 1);
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    for (size_t i = 0; i < PETSC_STATIC_ARRAY_LENGTH(scenes); i++)
        PetscCall(check_scene(&scenes[i]));
    PetscCall(
        fixture_report(library_calls.plans == library_calls.destroyed, "at the end", "no plan is left"));
    return PetscFinalize();
}
