/* Whether the program can write the values of a MATSEQAIJ without telling PETSc. */
#ifndef SPMV_CLIENT_PETSC_OWNERSHIP_H
#define SPMV_CLIENT_PETSC_OWNERSHIP_H

#include "client/petsc/methods.h"

/* From now on, notes when PETSc hands the program a pointer through which it could write the block's values.
 * Does nothing to a block of another type. */
PetscErrorCode ownership_track(Mat block);

/* Spares MatSetValues on the matrix the cost of that, which is several times its own. */
PetscErrorCode ownership_exempt_insertion(Mat matrix, enum kind kind);

/* The array that was last handed out, or NULL. */
PetscErrorCode ownership_lent(Mat block, const void **values);

/* Whether `values`, the block's array, was handed out, or is one that the program gave to
 * MatCreateSeqAIJWithArrays. Under a PETSc that does not show this, any array may be. */
PetscErrorCode ownership_is_shared(Mat block, const void *values, PetscBool *shared);

#endif
