/* Takes over a matrix's four products. Each brings the plans up to date, lends them to the blocks, and calls
 * PETSc's own product, which for MATMPIAIJ exchanges the halo around the blocks' products. */
#include "client/petsc/block.h"
#include "client/petsc/composed.h"
#include "client/petsc/digest.h"
#include "client/petsc/methods.h"
#include "client/petsc/ownership.h"

#define KEY "spmv_petsc_settings"

struct parts {
    enum kind kind;
    PetscBool plain; /* false once converted to another type, such as MATSEQAIJPERM */
    Mat blocks[BLOCK_ROLES];
    const spmv_plan *plans[BLOCK_ROLES];
};

static PetscErrorCode multiply(Mat matrix, enum product product, Vec x, Vec y, Vec z);

static PetscErrorCode mult(Mat matrix, Vec x, Vec z)
{
    return multiply(matrix, MULT, x, NULL, z);
}

static PetscErrorCode mult_add(Mat matrix, Vec x, Vec y, Vec z)
{
    return multiply(matrix, MULT_ADD, x, y, z);
}

static PetscErrorCode mult_transpose(Mat matrix, Vec x, Vec z)
{
    return multiply(matrix, MULT_TRANSPOSE, x, NULL, z);
}

static PetscErrorCode mult_transpose_add(Mat matrix, Vec x, Vec y, Vec z)
{
    return multiply(matrix, MULT_TRANSPOSE_ADD, x, y, z);
}

static const method hooks[PRODUCTS] = {(method)mult, (method)mult_add, (method)mult_transpose,
                                       (method)mult_transpose_add};

static PetscErrorCode take_apart(Mat matrix, struct parts *parts)
{
    MatType type;

    PetscFunctionBeginUser;
    PetscCall(MatGetType(matrix, &type));
    PetscBool distributed = type && strncmp(type, MATMPIAIJ, strlen(MATMPIAIJ)) == 0;
    *parts = (struct parts){.kind = distributed ? DISTRIBUTED : SEQUENTIAL, .blocks = {matrix}};
    parts->plain = type && strcmp(type, kind_types[parts->kind]) == 0;
    if (distributed)
        PetscCall(MatMPIAIJGetSeqAIJ(matrix, &parts->blocks[BLOCK_DIAGONAL],
                                     &parts->blocks[BLOCK_OFF_DIAGONAL], NULL));
    PetscFunctionReturn(0);
}

static PetscErrorCode find_settings(Mat matrix, struct settings **settings)
{
    struct settings read;

    PetscFunctionBeginUser;
    PetscCall(composed_find(matrix, KEY, settings));
    if (!*settings) {
        PetscCall(settings_read(matrix, &read));
        PetscCall(composed_create(matrix, KEY, sizeof read, NULL, settings));
        **settings = read;
    }
    PetscFunctionReturn(0);
}

static PetscErrorCode refresh_plans(Mat matrix, const struct settings *settings, struct parts *parts)
{
    PetscFunctionBeginUser;
    for (enum block_role role = 0; role < BLOCK_ROLES; role++) {
        PetscBool plain = PETSC_FALSE;
        if (parts->blocks[role])
            PetscCall(PetscObjectTypeCompare((PetscObject)parts->blocks[role], MATSEQAIJ, &plain));
        if (plain)
            PetscCall(block_refresh(parts->blocks[role], role, matrix, settings, &parts->plans[role]));
    }
    PetscFunctionReturn(0);
}

/* Ranks improve their plans at different moments, and a view takes them all. So that they seldom have to
 * confer, they do so only when the number of products has doubled. */
static PetscErrorCode view_if_new(Mat matrix, struct settings *settings, const struct parts *parts)
{
    uint64_t kernels = 0;

    PetscFunctionBeginUser;
    if (!settings->view || (settings->products & (settings->products - 1)) != 0)
        PetscFunctionReturn(0);
    for (int role = 0; role < BLOCK_ROLES; role++) {
        const char *name = spmv_plan_kernel(parts->plans[role]);
        kernels = digest_bytes(kernels, name, strlen(name)) | 1;
    }
    int is_new = kernels != settings->viewed_kernels;
    PetscCallMPI(
        MPI_Allreduce(MPI_IN_PLACE, &is_new, 1, MPI_INT, MPI_LOR, PetscObjectComm((PetscObject)matrix)));
    settings->viewed_kernels = kernels;
    settings->view = !settings->counted;
    if (is_new)
        PetscCall(spmv_petsc_view(matrix, NULL));
    PetscFunctionReturn(0);
}

/* The blocks have their own methods back afterwards. Whoever multiplies by one alone, as block Jacobi does,
 * would not see the state of the whole. */
static PetscErrorCode multiply_distributed(Mat matrix, const struct parts *parts, enum product product, Vec x,
                                           Vec y, Vec z)
{
    method own[BLOCK_ROLES][PRODUCTS];

    PetscFunctionBeginUser;
    for (int role = 0; role < BLOCK_ROLES; role++) {
        PetscCall(methods_get(parts->blocks[role], own[role]));
        if (parts->plans[role])
            PetscCall(methods_set(parts->blocks[role], block_methods));
    }
    PetscErrorCode outcome = method_call(native_methods[DISTRIBUTED][product], matrix, x, y, z);
    for (int role = 0; role < BLOCK_ROLES; role++)
        PetscCall(methods_set(parts->blocks[role], own[role]));
    PetscCall(outcome);
    PetscFunctionReturn(0);
}

static PetscErrorCode multiply(Mat matrix, enum product product, Vec x, Vec y, Vec z)
{
    spmv_operation operation = product < MULT_TRANSPOSE ? SPMV_FORWARD : SPMV_TRANSPOSE;
    struct settings *settings;
    struct parts parts;

    PetscFunctionBeginUser;
    PetscCall(take_apart(matrix, &parts));
    if (parts.plain) {
        PetscCall(find_settings(matrix, &settings));
        if (settings->options.operations & operation) {
            PetscCall(refresh_plans(matrix, settings, &parts));
            PetscCall(view_if_new(matrix, settings, &parts));
            settings->products++;
        }
    }
    if (!parts.plans[BLOCK_DIAGONAL] && !parts.plans[BLOCK_OFF_DIAGONAL])
        PetscCall(method_call(native_methods[parts.kind][product], matrix, x, y, z));
    else if (parts.kind == SEQUENTIAL)
        PetscCall(block_multiply(matrix, operation, x, y, z));
    else
        PetscCall(multiply_distributed(matrix, &parts, product, x, y, z));
    PetscFunctionReturn(0);
}

static PetscErrorCode plan_if_assembled(Mat matrix, struct parts *parts)
{
    struct settings *settings;
    PetscBool assembled;

    PetscFunctionBeginUser;
    PetscCall(find_settings(matrix, &settings));
    PetscCall(MatAssembled(matrix, &assembled));
    if (assembled)
        PetscCall(refresh_plans(matrix, settings, parts));
    PetscFunctionReturn(0);
}

PetscErrorCode spmv_petsc_attach(Mat matrix)
{
    method products[PRODUCTS];
    struct settings *settings;
    struct parts parts;
    PetscBool assembled;
    MatType type;

    PetscFunctionBeginUser;
    PetscCall(spmv_petsc_detach(matrix));
    MPI_Comm comm = PetscObjectComm((PetscObject)matrix);
    PetscCall(MatGetType(matrix, &type));
    PetscCall(take_apart(matrix, &parts));
    PetscCheck(parts.plain, comm, PETSC_ERR_SUP, "spmv_petsc_attach needs a seqaij or mpiaij matrix, not %s",
               type ? type : "one without a type");
    PetscCall(methods_learn_native(parts.kind));
    PetscCall(methods_get(matrix, products));
    PetscCheck(memcmp(products, native_methods[parts.kind], sizeof products) == 0, comm,
               PETSC_ERR_ARG_WRONGSTATE,
               "spmv_petsc_attach would undo a product that was set with MatSetOperation");
    PetscCall(plan_if_assembled(matrix, &parts));
    PetscCall(methods_set(matrix, hooks));
    PetscCall(ownership_exempt_insertion(matrix, parts.kind));
    for (int role = 0; role < BLOCK_ROLES; role++)
        if (parts.blocks[role])
            PetscCall(ownership_track(parts.blocks[role]));

    PetscCall(find_settings(matrix, &settings));
    PetscCall(MatAssembled(matrix, &assembled));
    if (assembled)
        PetscCall(view_if_new(matrix, settings, &parts));
    PetscFunctionReturn(0);
}

PetscErrorCode spmv_petsc_detach(Mat matrix)
{
    method products[PRODUCTS];
    struct parts parts;

    PetscFunctionBeginUser;
    PetscCheck(matrix, PETSC_COMM_SELF, PETSC_ERR_ARG_NULL, "The matrix is NULL");
    PetscCall(take_apart(matrix, &parts));
    PetscCall(methods_get(matrix, products));
    for (int i = 0; i < PRODUCTS; i++)
        if (products[i] == hooks[i])
            PetscCall(MatSetOperation(matrix, method_slots[i], native_methods[parts.kind][i]));
    for (int role = 0; role < BLOCK_ROLES; role++)
        if (parts.blocks[role])
            PetscCall(block_forget(parts.blocks[role]));
    PetscCall(composed_remove(matrix, KEY));
    PetscFunctionReturn(0);
}

PetscErrorCode spmv_petsc_get_plans(Mat matrix, const spmv_plan **diagonal, const spmv_plan **off_diagonal)
{
    struct parts parts;
    method product;

    PetscFunctionBeginUser;
    PetscCheck(matrix, PETSC_COMM_SELF, PETSC_ERR_ARG_NULL, "The matrix is NULL");
    PetscCall(take_apart(matrix, &parts));
    PetscCall(MatGetOperation(matrix, MATOP_MULT, &product));
    if (parts.plain && product == hooks[MULT])
        PetscCall(plan_if_assembled(matrix, &parts));
    if (diagonal)
        *diagonal = parts.plans[BLOCK_DIAGONAL];
    if (off_diagonal)
        *off_diagonal = parts.plans[BLOCK_OFF_DIAGONAL];
    PetscFunctionReturn(0);
}
