/* The plan of one MATSEQAIJ: a whole matrix, or a rank's diagonal or off-diagonal block. It hangs on the
 * matrix whose arrays it borrows, and goes when PETSc replaces that. */
#ifndef SPMV_CLIENT_PETSC_BLOCK_H
#define SPMV_CLIENT_PETSC_BLOCK_H

#include "client/petsc/settings.h"

enum block_role { BLOCK_DIAGONAL, BLOCK_OFF_DIAGONAL, BLOCK_ROLES };

/* Brings the plan up to date with an assembled block of `owner`, which may be the block itself, and with the
 * products that it has made. The plan is NULL if the block is better left to PETSc. */
PetscErrorCode block_refresh(Mat block, enum block_role role, Mat owner, const struct settings *settings,
                             const spmv_plan **plan);

/* z = op(block) x + y, by the plan that block_refresh has just given. y may be NULL, or z. */
PetscErrorCode block_multiply(Mat block, spmv_operation operation, Vec x, Vec y, Vec z);

PetscErrorCode block_forget(Mat block);

#endif
