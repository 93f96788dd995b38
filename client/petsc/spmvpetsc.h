/* libspmvpetsc: a PETSc matrix that multiplies through plans of libspmvclient. PETSc still stores the matrix,
 * exchanges the halo, and runs the solvers and preconditioners.
 *
 *     PetscCall(spmv_petsc_attach(A));
 *     PetscCall(KSPSetOperators(ksp, A, A));
 *
 * Settings come from PETSc's options database, under the matrix's prefix; -help lists them.
 */
#ifndef SPMVPETSC_H
#define SPMVPETSC_H

#include <petscmat.h>
#include <spmvclient.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. The matrix must be a MATSEQAIJ or a MATMPIAIJ, and keeps its type. If it is assembled it is
 * planned now, and otherwise at its first product; later changes to values and pattern are followed.
 * Without -spmv_expected_calls, the plans start on PETSc's arrays and improve as products add up.
 * Attaching again reads the options again and plans afresh. MatDestroy frees the plans. */
PetscErrorCode spmv_petsc_attach(Mat matrix);

/* Collective. Gives the products back to PETSc and frees the plans. Accepts a matrix that is not attached. */
PetscErrorCode spmv_petsc_detach(Mat matrix);

/* Collective. The plans for this rank's diagonal and off-diagonal block, for spmv_plan_get_info. A plan is
 * NULL where PETSc multiplies, and valid until the matrix changes; its strings, until the next product.
 * Either pointer may be NULL. */
PetscErrorCode spmv_petsc_get_plans(Mat matrix, const spmv_plan **diagonal, const spmv_plan **off_diagonal);

/* Collective. Prints each rank's kernels and threads to an ASCII viewer; NULL is standard output. */
PetscErrorCode spmv_petsc_view(Mat matrix, PetscViewer viewer);

#ifdef __cplusplus
}
#endif

#endif
