/* Hands out orderings. */
#include "client/lib/arguments.h"
#include "client/lib/handle.h"
#include "client/lib/status.h"
#include "kernels/base/float_mode.h"

#include <string.h>

/* `narrow` may be NULL, for the identity. */
static spmv_status hand_out(const int32_t *narrow, int64_t rows, int64_t *order)
{
    if (!order && rows > 0)
        return status_with_message(SPMV_ERR_INVALID_ARGUMENT,
                                   "the array that should receive the order is NULL");
    for (int64_t row = 0; row < rows; row++)
        order[row] = narrow ? narrow[row] : row;
    return SPMV_OK;
}

spmv_status spmv_plan_permutation(const spmv_plan *plan, int64_t *order)
{
    if (check_usable(plan) != SPMV_OK)
        return SPMV_ERR_INVALID_ARGUMENT;
    /* An ordering of the transpose's rows alone says nothing of the caller's rows. */
    const struct direction *first = &plan->op.directions[0];
    bool moves_rows =
        first->orientation == AS_IS || ordering_moves_columns(first->plan.choice.variant.ordering);
    return hand_out(moves_rows ? first->plan.kernel->order : NULL, input_rows(&plan->op.input), order);
}

static bool find_ordering(const char *name, enum ordering *ordering, struct error *error)
{
    if (!name)
        return FAIL(error, ERROR_INVALID, "the ordering's name is NULL");
    for (*ordering = ORDER_NONE; *ordering < ORDER_COUNT; ++*ordering)
        if (strcmp(name, ordering_names[*ordering]) == 0)
            return true;
    return FAIL(error, ERROR_NOT_APPLICABLE,
                "unknown ordering \"%.100s\"; there are none, rcm, degree, gray and rabbit", name);
}

static spmv_status order_rows(const struct csr *a, enum ordering ordering, int threads, int64_t *order)
{
    struct error error;
    struct arena scratch = {0};
    int32_t *narrow = arena_alloc(&scratch, a->rows, sizeof *narrow);
    bool was_default = float_mode_use_default(true);
    bool computed =
        narrow ? ordering_compute(ordering, a, threads, NULL, narrow, &error) : fail_for_memory(&error);
    float_mode_use_default(was_default);
    spmv_status status = computed ? hand_out(narrow, a->rows, order) : status_of_error(&error);
    arena_release(&scratch);
    return status;
}

spmv_status spmv_permutation(const spmv_csr *matrix, const char *reordering, int64_t *order)
{
    struct error error;
    struct input input;
    struct share share;
    enum ordering ordering = ORDER_NONE;
    share_detect(&share, 0);
    if (!input_of_csr(matrix, &input, &error) || !find_ordering(reordering, &ordering, &error) ||
        !input_validate(&input, share.threads, &error))
        return status_of_error(&error);
    if (ordering == ORDER_NONE || !order)
        return hand_out(NULL, input.arrays.rows, order);
    if (input_is_rows(&input, false))
        return order_rows(&input.arrays, ordering, share.threads, order);

    struct normal whole;
    input.arrays.values = NULL;
    spmv_status status = normal_create(&whole, &input, false, false, share.threads, NULL)
                             ? order_rows(&whole.a, ordering, share.threads, order)
                             : status_with_message(SPMV_ERR_NO_MEMORY, "out of memory");
    arena_release(&whole.memory);
    return status;
}
