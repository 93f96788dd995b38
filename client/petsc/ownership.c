/* PETSc keeps the answer in a struct whose header it does not install, but it shows in MatGetInfo: such a
 * matrix uses more entries than PETSc has allocated for it. */
#include "client/petsc/ownership.h"

static PetscErrorCode uses_more_than_allocated(Mat block, PetscBool *more)
{
    MatInfo info;

    PetscFunctionBeginUser;
    PetscCall(MatGetInfo(block, MAT_LOCAL, &info));
    *more = info.nz_used > info.nz_allocated;
    PetscFunctionReturn(0);
}

/* That sign is not documented. Under a PETSc that does not give it, any block may be the program's. */
PetscErrorCode ownership_is_programs(Mat block, PetscBool *programs)
{
    static PetscBool sign_is_given;

    PetscFunctionBeginUser;
    if (!sign_is_given) {
        PetscInt row_ptr[] = {0, 1}, col_idx[] = {0};
        PetscScalar values[] = {1};
        Mat probe;
        PetscCall(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, 1, 1, row_ptr, col_idx, values, &probe));
        PetscCall(uses_more_than_allocated(probe, &sign_is_given));
        PetscCall(MatDestroy(&probe));
    }
    PetscCall(uses_more_than_allocated(block, programs));
    *programs = *programs || !sign_is_given;
    PetscFunctionReturn(0);
}
