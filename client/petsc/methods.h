/* The four products in a matrix's table of methods. */
#ifndef SPMV_CLIENT_PETSC_METHODS_H
#define SPMV_CLIENT_PETSC_METHODS_H

#include <petscmat.h>

typedef void (*method)(void);

enum product { MULT, MULT_ADD, MULT_TRANSPOSE, MULT_TRANSPOSE_ADD, PRODUCTS };
enum kind { SEQUENTIAL, DISTRIBUTED, KINDS };

extern const MatOperation method_slots[PRODUCTS];
extern const MatType kind_types[KINDS];

/* Those of a block that has a plan. */
extern const method block_methods[PRODUCTS];

/* PETSc's own, once learnt. They cannot be kept with a matrix: MatHeaderMerge, as in MatAXPY, keeps its
 * methods and drops all that hangs on it. */
extern method native_methods[KINDS][PRODUCTS], native_insertion[KINDS];
PetscErrorCode methods_learn_native(enum kind kind);

PetscErrorCode methods_get(Mat matrix, method products[PRODUCTS]);
PetscErrorCode methods_set(Mat matrix, const method products[PRODUCTS]);

/* y is NULL for a product that does not add. */
PetscErrorCode method_call(method product, Mat matrix, Vec x, Vec y, Vec z);

#endif
