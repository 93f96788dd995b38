/* PETSc's own operations fetch the values through the same accessors as the program does, but keep no pointer
 * and raise the matrix's state. So an accessor looks at who has called it. */
#include "client/petsc/ownership.h"

#include "client/petsc/composed.h"
#include "client/petsc/internals.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <strings.h>

#define KEY "spmv_petsc_lent"

typedef PetscErrorCode insertion(Mat, PetscInt, const PetscInt *, PetscInt, const PetscInt *,
                                 const PetscScalar *, InsertMode);

static _Thread_local PetscBool inserting;

/* PETSc's Fortran stubs, such as matseqaijgetarrayf90_, act for the program. dladdr reads the whole table of
 * symbols, so its verdicts are remembered. */
static PetscBool is_in_petsc(void *code, void *accessor)
{
    enum { REMEMBERED = 61 };
    static const char stub[] = "matseqaijget";
    static _Thread_local void *known[REMEMBERED];
    void **memory = &known[(uintptr_t)code % REMEMBERED];
    Dl_info caller, petsc;
    if (*memory != code && dladdr(code, &caller) && dladdr(accessor, &petsc) &&
        caller.dli_fbase == petsc.dli_fbase &&
        !(caller.dli_sname && strncasecmp(caller.dli_sname, stub, strlen(stub)) == 0))
        *memory = code;
    return *memory == code;
}

/* `accessor` is the address in it to which its hook returns. */
static PetscBool is_called_by_petsc(void *accessor)
{
    enum { FRAMES = 6 };
    void *frames[FRAMES];
    for (int i = 0, count = backtrace(frames, FRAMES); i + 1 < count; i++)
        if (frames[i] == accessor)
            return is_in_petsc(frames[i + 1], accessor);
    return PETSC_FALSE;
}

static PetscErrorCode hand_out(Mat block, PetscScalar **values, void *accessor)
{
    const PetscScalar *array;
    const void **lent;

    PetscFunctionBeginUser;
    PetscCall(MatSeqAIJGetArrayRead(block, &array));
    *values = (PetscScalar *)array;
    PetscCall(MatSeqAIJRestoreArrayRead(block, &array));
    if (inserting || is_called_by_petsc(accessor))
        PetscFunctionReturn(0);
    PetscCall(composed_find(block, KEY, (void *)&lent));
    if (!lent)
        PetscCall(composed_create(block, KEY, sizeof *lent, NULL, (void *)&lent));
    *lent = *values;
    PetscFunctionReturn(0);
}

static PetscErrorCode get_array(Mat block, PetscScalar **values)
{
    return hand_out(block, values, __builtin_return_address(0));
}

static PetscErrorCode get_csr(Mat block, const PetscInt **row_ptr, const PetscInt **col_idx,
                              PetscScalar **values, PetscMemType *memory)
{
    PetscFunctionBeginUser;
    *internals_slot(block, GET_CSR) = NULL;
    PetscErrorCode outcome = MatSeqAIJGetCSRAndMemType(block, row_ptr, col_idx, NULL, memory);
    *internals_slot(block, GET_CSR) = (method)get_csr;
    PetscCall(outcome);
    if (values)
        PetscCall(hand_out(block, values, __builtin_return_address(0)));
    PetscFunctionReturn(0);
}

PetscErrorCode ownership_track(Mat block)
{
    PetscBool plain, found;

    PetscFunctionBeginUser;
    PetscCall(PetscObjectTypeCompare((PetscObject)block, MATSEQAIJ, &plain));
    PetscCall(internals_find(&found));
    for (enum accessor accessor = 0; plain && found && accessor < ACCESSORS; accessor++)
        *internals_slot(block, accessor) = accessor == GET_CSR ? (method)get_csr : (method)get_array;
    PetscFunctionReturn(0);
}

#define DEFINE_INSERTION(name, kind)                                                                         \
    static PetscErrorCode name(Mat matrix, PetscInt m, const PetscInt *rows, PetscInt n,                     \
                               const PetscInt *cols, const PetscScalar *values, InsertMode mode)             \
    {                                                                                                        \
        inserting = PETSC_TRUE;                                                                              \
        PetscErrorCode outcome =                                                                             \
            ((insertion *)native_insertion[kind])(matrix, m, rows, n, cols, values, mode);                   \
        inserting = PETSC_FALSE;                                                                             \
        return outcome;                                                                                      \
    }
DEFINE_INSERTION(insert_sequential, SEQUENTIAL)
DEFINE_INSERTION(insert_distributed, DISTRIBUTED)

PetscErrorCode ownership_exempt_insertion(Mat matrix, enum kind kind)
{
    method own;

    PetscFunctionBeginUser;
    PetscCall(MatGetOperation(matrix, MATOP_SET_VALUES, &own));
    if (own == native_insertion[kind])
        PetscCall(MatSetOperation(matrix, MATOP_SET_VALUES,
                                  (method)(kind == SEQUENTIAL ? insert_sequential : insert_distributed)));
    PetscFunctionReturn(0);
}

PetscErrorCode ownership_lent(Mat block, const void **values)
{
    const void **lent;

    PetscFunctionBeginUser;
    PetscCall(composed_find(block, KEY, (void *)&lent));
    *values = lent ? *lent : NULL;
    PetscFunctionReturn(0);
}

PetscErrorCode ownership_is_shared(Mat block, const void *values, PetscBool *shared)
{
    const void *lent;
    PetscBool found;

    PetscFunctionBeginUser;
    PetscCall(internals_find(&found));
    PetscCall(ownership_lent(block, &lent));
    *shared = !found || !internals_frees_values(block) || lent == values;
    PetscFunctionReturn(0);
}
