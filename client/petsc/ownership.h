/* Whose arrays a MATSEQAIJ lies in. */
#ifndef SPMV_CLIENT_PETSC_OWNERSHIP_H
#define SPMV_CLIENT_PETSC_OWNERSHIP_H

#include <petscmat.h>

/* Whether an assembled block may be on arrays that the program gave to MatCreateSeqAIJWithArrays, as
 * MatCreateMPIAIJWithSplitArrays does for both blocks. */
PetscErrorCode ownership_is_programs(Mat block, PetscBool *programs);

#endif
