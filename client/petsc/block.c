/* PETSc's object states say when to look, and digests of the arrays say what has changed. The states alone
 * would not do: they rise when nothing has changed, and the nonzero state stands still through
 * MatResetPreallocation and the renumbering of an off-diagonal block's columns.
 *
 * No state tells of a write to an array that the program holds. Such a block is watched: its plan reads the
 * arrays in place, as AIJ does, or where the options rule that out they are digested before every product. */
#include "client/petsc/block.h"

#include "client/lib/uncounted.h"
#include "client/petsc/composed.h"
#include "client/petsc/digest.h"
#include "client/petsc/ownership.h"

#include <petsc/private/petscimpl.h>

#if defined(PETSC_USE_REAL_DOUBLE)
#define VALUE_TYPE (PetscDefined(USE_COMPLEX) ? SPMV_COMPLEX128 : SPMV_FLOAT64)
#elif defined(PETSC_USE_REAL_SINGLE)
#define VALUE_TYPE (PetscDefined(USE_COMPLEX) ? SPMV_COMPLEX64 : SPMV_FLOAT32)
#else
#error "libspmvpetsc needs a PETSc in single or double precision"
#endif

#define KEY "spmv_petsc_block"
#define RETRIEVE_VALUES "MatRetrieveValues_C"

/* One change is often a boundary condition or a shift, after which a symmetric or coded kernel still pays. */
enum { CHANGES_THAT_MAKE_A_HABIT = 2 };

/* Both states count, since some operations of MATMPIAIJ reach its blocks without raising theirs. */
struct stamp {
    PetscObjectId owner;
    PetscObjectState owner_state, state;
    const void *lent;
};

struct planned {
    spmv_plan *plan;
    PetscBool current; /* false from when a change is seen until the plan has followed it */
    struct stamp stamp;
    uint64_t pattern_digest, values_digest;
    int value_changes;
    PetscBool expects_changes, improves;
    PetscBool written_unseen; /* the values have once changed while the states stood still */
    PetscBool watched, in_place;
    PetscInt entries, filled_rows;
};

static PetscLogEvent plan_event, improve_event, update_event, multiply_event;
static PetscBool events_registered;
static PetscErrorCode (*native_retrieve_values)(Mat);

static PetscErrorCode forget_events(void)
{
    events_registered = PETSC_FALSE;
    return 0;
}

static PetscErrorCode register_events(void)
{
    PetscFunctionBeginUser;
    if (!events_registered) {
        PetscCall(PetscLogEventRegister("SpmvPlan", MAT_CLASSID, &plan_event));
        PetscCall(PetscLogEventRegister("SpmvImprove", MAT_CLASSID, &improve_event));
        PetscCall(PetscLogEventRegister("SpmvUpdate", MAT_CLASSID, &update_event));
        PetscCall(PetscLogEventRegister("SpmvMult", MAT_CLASSID, &multiply_event));
        PetscCall(PetscRegisterFinalize(forget_events));
        events_registered = PETSC_TRUE;
    }
    PetscFunctionReturn(0);
}

/* PETSc's own raises no state at all. Duplicates inherit this one, so it must not need a plan. */
static PetscErrorCode retrieve_values(Mat block)
{
    PetscFunctionBeginUser;
    PetscCall(native_retrieve_values(block));
    PetscCall(PetscObjectStateIncrease((PetscObject)block));
    PetscFunctionReturn(0);
}

static void release(void *planned)
{
    spmv_plan_destroy(((struct planned *)planned)->plan);
}

static PetscErrorCode find_or_create(Mat block, struct planned **planned)
{
    PetscErrorCode (*retrieve)(Mat);

    PetscFunctionBeginUser;
    PetscCall(composed_find(block, KEY, planned));
    if (*planned)
        PetscFunctionReturn(0);
    PetscCall(register_events());
    PetscCall(PetscObjectQueryFunction((PetscObject)block, RETRIEVE_VALUES, &retrieve));
    if (retrieve && retrieve != retrieve_values) {
        native_retrieve_values = retrieve;
        PetscCall(PetscObjectComposeFunction((PetscObject)block, RETRIEVE_VALUES, retrieve_values));
    }
    PetscCall(composed_create(block, KEY, sizeof **planned, release, planned));
    PetscFunctionReturn(0);
}

static PetscErrorCode borrow_arrays(Mat block, spmv_csr *csr)
{
    PetscInt rows, cols;
    const PetscInt *row_ptr, *col_idx;
    const PetscScalar *values;

    PetscFunctionBeginUser;
    PetscCall(MatGetLocalSize(block, &rows, &cols));
    PetscCall(MatSeqAIJGetCSRAndMemType(block, &row_ptr, &col_idx, NULL, NULL));
    PetscCall(MatSeqAIJGetArrayRead(block, &values));
    *csr = (spmv_csr){.rows = rows,
                      .cols = cols,
                      .row_ptr = row_ptr,
                      .col_idx = col_idx,
                      .values = values,
                      .index_type = sizeof(PetscInt) == sizeof(int64_t) ? SPMV_INT64 : SPMV_INT32,
                      .value_type = VALUE_TYPE};
    PetscCall(MatSeqAIJRestoreArrayRead(block, &values));
    PetscFunctionReturn(0);
}

/* A plan borrows the arrays, so where they lie is part of the pattern. */
static uint64_t digest_pattern(const spmv_csr *csr, PetscInt entries)
{
    const uint64_t places[] = {csr->cols, (uintptr_t)csr->row_ptr, (uintptr_t)csr->col_idx,
                               (uintptr_t)csr->values};
    uint64_t digest = digest_bytes(0, places, sizeof places);
    digest = digest_bytes(digest, csr->row_ptr, (csr->rows + 1) * sizeof(PetscInt));
    return digest_bytes(digest, csr->col_idx, entries * sizeof(PetscInt));
}

static PetscErrorCode plan_afresh(struct planned *planned, const spmv_csr *csr, enum block_role role,
                                  const struct settings *settings)
{
    const PetscInt *row_ptr = csr->row_ptr;
    spmv_options options = settings->options;

    PetscFunctionBeginUser;
    spmv_plan_destroy(planned->plan);
    planned->plan = NULL;
    planned->entries = row_ptr[csr->rows];
    planned->filled_rows = 0;
    for (int64_t row = 0; row < csr->rows; row++)
        planned->filled_rows += row_ptr[row + 1] > row_ptr[row];
    /* Where most rows are empty PETSc keeps a list of the others, while a plan would pass over all of y. */
    if (planned->entries == 0 || !csr->values ||
        (role == BLOCK_OFF_DIAGONAL && planned->filled_rows < 0.4 * csr->rows))
        PetscFunctionReturn(0);

    options.kernel = role == BLOCK_DIAGONAL && *settings->kernel ? settings->kernel : NULL;
    /* A reproducible transpose needs a copy. */
    planned->in_place =
        planned->watched && !options.kernel && !(options.reproducible && options.operations != SPMV_FORWARD);
    if (planned->in_place) {
        options.max_extra_bytes = 1;
        options.values_will_change = 1;
    }
    /* A forced kernel may be one that suits only some values. */
    options.values_will_change |= !options.kernel && planned->value_changes >= CHANGES_THAT_MAKE_A_HABIT;
    planned->expects_changes = options.values_will_change || options.kernel;
    planned->improves = !settings->counted && start_uncounted(&options);
    PetscCall(PetscLogEventBegin(plan_event, 0, 0, 0, 0));
    share_assume_division(settings->division);
    spmv_status status = spmv_plan_create(&planned->plan, csr, &options);
    share_assume_division((struct cpu_division){0});
    PetscCall(PetscLogEventEnd(plan_event, 0, 0, 0, 0));
    PetscCheck(status == SPMV_OK, PETSC_COMM_SELF, PETSC_ERR_LIB, "spmv: %s", spmv_last_error());
    PetscFunctionReturn(0);
}

static PetscErrorCode update_values(spmv_plan *plan, const void *values, PetscBool *done)
{
    PetscFunctionBeginUser;
    PetscCall(PetscLogEventBegin(update_event, 0, 0, 0, 0));
    *done = spmv_plan_update_values(plan, values) == SPMV_OK;
    PetscCall(PetscLogEventEnd(update_event, 0, 0, 0, 0));
    PetscFunctionReturn(0);
}

static PetscErrorCode follow_arrays(struct planned *planned, const spmv_csr *csr, enum block_role role,
                                    const struct settings *settings)
{
    PetscInt entries = ((const PetscInt *)csr->row_ptr)[csr->rows];
    uint64_t pattern = digest_pattern(csr, entries);
    uint64_t values = digest_bytes(0, csr->values, csr->values ? entries * sizeof(PetscScalar) : 0);
    PetscBool usable = planned->current && pattern == planned->pattern_digest;

    PetscFunctionBeginUser;
    planned->current = PETSC_FALSE;
    if (usable && planned->plan && values != planned->values_digest) {
        planned->value_changes = PetscMin(planned->value_changes + 1, CHANGES_THAT_MAKE_A_HABIT);
        usable = planned->expects_changes || planned->value_changes < CHANGES_THAT_MAKE_A_HABIT;
        if (usable)
            PetscCall(update_values(planned->plan, csr->values, &usable));
    }
    if (!usable)
        PetscCall(plan_afresh(planned, csr, role, settings));
    planned->pattern_digest = pattern;
    planned->values_digest = values;
    planned->current = PETSC_TRUE;
    PetscFunctionReturn(0);
}

/* A product with no vectors does nothing but compare the plan's samples. */
static PetscBool samples_differ(const spmv_plan *plan)
{
    const PetscScalar one = 1;
    return plan && spmv_apply_many(plan, SPMV_FORWARD, SPMV_ROW_MAJOR, 0, &one, NULL, 0, &one, NULL, 0) ==
                       SPMV_ERR_MATRIX_CHANGED;
}

/* Deals with what would make the library refuse the product. An update in place moves no values, and so
 * leaves the digest as it is. */
static PetscErrorCode follow_samples(Mat block, struct planned *planned)
{
    spmv_csr csr;

    PetscFunctionBeginUser;
    if (!samples_differ(planned->plan))
        PetscFunctionReturn(0);
    planned->written_unseen = PETSC_TRUE;
    planned->current = PETSC_FALSE;
    if (planned->in_place) {
        PetscCall(borrow_arrays(block, &csr));
        PetscCall(update_values(planned->plan, csr.values, &planned->current));
    }
    PetscFunctionReturn(0);
}

static PetscErrorCode look_at_arrays(Mat block, struct planned *planned, enum block_role role,
                                     const struct settings *settings)
{
    PetscBool watched = settings->watch_arrays == PETSC_BOOL3_TRUE || planned->written_unseen;
    spmv_csr csr;

    PetscFunctionBeginUser;
    PetscCall(ownership_track(block));
    PetscCall(borrow_arrays(block, &csr));
    if (!watched && settings->watch_arrays == PETSC_BOOL3_UNKNOWN)
        PetscCall(ownership_is_shared(block, csr.values, &watched));
    planned->current = planned->current && watched == planned->watched;
    planned->watched = watched;
    PetscCall(follow_arrays(planned, &csr, role, settings));
    PetscFunctionReturn(0);
}

/* The rank's part of the memory is looked up when a plan first converts, so the division matters here too. */
static PetscErrorCode improve(struct planned *planned, const struct settings *settings)
{
    PetscFunctionBeginUser;
    PetscCall(PetscLogEventBegin(improve_event, 0, 0, 0, 0));
    share_assume_division(settings->division);
    planned->current = spmv_plan_improve(planned->plan) == SPMV_OK;
    share_assume_division((struct cpu_division){0});
    PetscCall(PetscLogEventEnd(improve_event, 0, 0, 0, 0));
    PetscFunctionReturn(0);
}

PetscErrorCode block_refresh(Mat block, enum block_role role, Mat owner, const struct settings *settings,
                             const spmv_plan **plan)
{
    struct planned *planned;
    struct stamp now = {0};

    PetscFunctionBeginUser;
    PetscCall(find_or_create(block, &planned));
    PetscCall(PetscObjectGetId((PetscObject)owner, &now.owner));
    PetscCall(PetscObjectStateGet((PetscObject)owner, &now.owner_state));
    PetscCall(PetscObjectStateGet((PetscObject)block, &now.state));
    PetscCall(ownership_lent(block, &now.lent));
    if (memcmp(&now, &planned->stamp, sizeof now) != 0 ||
        (planned->plan && planned->watched && !planned->in_place))
        PetscCall(look_at_arrays(block, planned, role, settings));
    planned->stamp = now;
    if (planned->current)
        PetscCall(follow_samples(block, planned));
    if (planned->current && planned->plan && planned->improves)
        PetscCall(improve(planned, settings));
    if (!planned->current)
        PetscCall(look_at_arrays(block, planned, role, settings));
    *plan = planned->plan;
    PetscFunctionReturn(0);
}

static PetscErrorCode copy_local_part(Vec from, PetscScalar *to)
{
    const PetscScalar *entries;
    PetscInt length;

    PetscFunctionBeginUser;
    PetscCall(VecGetLocalSize(from, &length));
    PetscCall(VecGetArrayRead(from, &entries));
    PetscCall(PetscArraycpy(to, entries, length));
    PetscCall(VecRestoreArrayRead(from, &entries));
    PetscFunctionReturn(0);
}

PetscErrorCode block_multiply(Mat block, spmv_operation operation, Vec x, Vec y, Vec z)
{
    const PetscScalar alpha = 1, beta = y ? 1 : 0;
    const PetscScalar *input;
    PetscScalar *output;
    struct planned *planned;

    PetscFunctionBeginUser;
    PetscCall(composed_find(block, KEY, &planned));
    PetscCall(PetscLogEventBegin(multiply_event, 0, 0, 0, 0));
    PetscCall(VecGetArrayRead(x, &input));
    PetscCall(y == z ? VecGetArray(z, &output) : VecGetArrayWrite(z, &output));
    if (y && y != z)
        PetscCall(copy_local_part(y, output));
    spmv_status status = spmv_apply(planned->plan, operation, &alpha, input, &beta, output);
    PetscCall(y == z ? VecRestoreArray(z, &output) : VecRestoreArrayWrite(z, &output));
    PetscCall(VecRestoreArrayRead(x, &input));
    /* As PETSc counts its own. */
    PetscCall(
        PetscLogFlops(2.0 * planned->entries - (y || operation != SPMV_FORWARD ? 0 : planned->filled_rows)));
    PetscCall(PetscLogEventEnd(multiply_event, 0, 0, 0, 0));
    PetscCheck(status == SPMV_OK, PETSC_COMM_SELF, PETSC_ERR_LIB, "spmv: %s", spmv_last_error());
    PetscFunctionReturn(0);
}

PetscErrorCode block_forget(Mat block)
{
    return composed_remove(block, KEY);
}
