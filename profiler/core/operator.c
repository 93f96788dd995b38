#include "profiler/core/operator.h"

#include "kernels/input/blocks.h"
#include "kernels/order/given.h"
#include "kernels/untuned/untuned.h"

#include <stdio.h>
#include <string.h>

static bool transposes(enum operation operation)
{
    return operation != OPERATION_FORWARD;
}

static bool conjugates(enum operation operation)
{
    return operation == OPERATION_CONJUGATE_TRANSPOSE;
}

static enum operation without_idle_conjugate(const struct input *input, enum operation operation)
{
    return conjugates(operation) && !value_is_complex(input->arrays.value_type) ? OPERATION_TRANSPOSE
                                                                                : operation;
}

/* The diagonal is taken as it is stored, so of the mirrorings only the plain one says anything of the
 * transpose, and not even that for blocks, which may be symmetric only up to rounding. */
static bool is_symmetric(const struct input *input)
{
    return input->mirroring == MIRROR_SAME && input->block_size == 1;
}

/* The first operation that multiplies by the same matrix. */
static enum operation simplest(const struct input *input, enum operation operation)
{
    operation = without_idle_conjugate(input, operation);
    return operation == OPERATION_TRANSPOSE && is_symmetric(input) ? OPERATION_FORWARD : operation;
}

static const struct direction *find_direction(const struct linear_operator *op, enum operation operation)
{
    for (int i = 0; i < op->direction_count; i++)
        if (op->directions[i].operation == operation)
            return &op->directions[i];
    return NULL;
}

static bool add_direction(struct linear_operator *op, enum operation operation)
{
    struct direction *direction = &op->directions[op->direction_count];
    direction->operation = operation;
    direction->owns_rows =
        op->options.copies || conjugates(operation) || !input_is_rows(&op->input, transposes(operation));
    if (direction->owns_rows) {
        plan_open_budget(&op->budget);
        if (!normal_create(&direction->normal, &op->input, transposes(operation), conjugates(operation),
                           op->share.threads, &op->budget)) {
            arena_release(&direction->normal.memory);
            return false;
        }
    }
    op->direction_count++;
    return true;
}

/* All copies come before any kernel, which can make do with what is left. Short of memory for a copy, that
 * product runs untuned from another direction's rows, or from the caller's arrays; `options` then asks for no
 * tuning. */
static bool add_directions(struct linear_operator *op, struct plan_options *options)
{
    bool all_needed = options->reproducible || options->forced.family;
    for (enum operation announced = 0; announced < OPERATION_COUNT; announced++) {
        enum operation operation = simplest(&op->input, announced);
        if (op->options.announced[announced] && !find_direction(op, operation) &&
            !add_direction(op, operation) && all_needed)
            return false;
    }
    if (op->direction_count > 0)
        return true;
    *options = (struct plan_options){.calls = 1};
    return add_direction(op, op->input.form == FORM_CSC ? OPERATION_TRANSPOSE : OPERATION_FORWARD);
}

/* Short of memory for a copy, planning goes on without the permutation, unless a kernel that needs it is
 * forced. */
static bool take_permutation(struct linear_operator *op, struct plan_options *options, struct error *error)
{
    const int64_t *permutation = op->options.permutation;
    op->options.permutation = NULL;
    if (!permutation)
        return true;
    plan_open_budget(&op->budget);
    op->given_order.budget = &op->budget;
    return given_order_copy(permutation, input_rows(&op->input), input_cols(&op->input), &op->given_order,
                            &options->given_order, error) &&
           (options->given_order || options->forced.ordering != ORDER_GIVEN || fail_for_memory(error));
}

static void drop_unused_permutation(struct linear_operator *op)
{
    for (int i = 0; i < op->direction_count; i++)
        if (op->directions[i].plan.choice.variant.ordering == ORDER_GIVEN)
            return;
    for (int i = 0; i < op->direction_count; i++)
        plan_forget_given_order(&op->directions[i].plan);
    arena_release(&op->given_order);
}

static bool check_values(const struct linear_operator *op, const void *values, struct error *error)
{
    return blocks_check_symmetry(&op->input, &op->directions[0].normal, values, op->share.threads, error);
}

/* An update may or may not have written the reason afresh. */
static void add_once(char reason[REASON_BYTES], const char *sentence)
{
    size_t length = strlen(reason);
    if (!strstr(reason, sentence))
        snprintf(reason + length, REASON_BYTES - length, " %s", sentence);
}

/* What a direction's own planner cannot know. */
static void explain_copies(struct linear_operator *op)
{
    static const char *const untuned[OPERATION_COUNT] = {
        [OPERATION_FORWARD] = "The forward product is untuned, for want of memory for its copy.",
        [OPERATION_TRANSPOSE] = "The transposed product is untuned, for want of memory for its copy.",
        [OPERATION_CONJUGATE_TRANSPOSE] =
            "The conjugate-transposed product is untuned, for want of memory for its copy.",
    };
    for (int i = 0; i < op->direction_count; i++)
        if (op->directions[i].owns_rows)
            add_once(op->directions[i].plan.reason, "The plan holds its own copy of the rows.");
    for (enum operation announced = 0; announced < OPERATION_COUNT; announced++) {
        enum operation operation = simplest(&op->input, announced);
        if (op->options.announced[announced] && !find_direction(op, operation))
            add_once(op->directions[0].plan.reason, untuned[operation]);
    }
}

bool operator_create(struct linear_operator *op, const struct input *input,
                     const struct operator_options *options, const struct advisor *advisor,
                     struct error *error)
{
    double start = clock_seconds();
    op->input = *input;
    op->options = *options;
    op->options.plan.stays_symmetric = is_symmetric(input);
    op->budget.limit_bytes = options->max_extra_bytes;
    plan_share(&options->plan, &op->share);
    if (!input_validate(&op->input, op->share.threads, error))
        return false;
    struct plan_options wanted = op->options.plan;
    if (!add_directions(op, &wanted))
        return FAIL(error, ERROR_NO_MEMORY,
                    "out of memory, or over max_extra_bytes, for the copy in rows that this form, operation "
                    "or option needs");
    if (!check_values(op, input->arrays.values, error) || !take_permutation(op, &wanted, error))
        return false;
    for (struct direction *direction = op->directions; direction < op->directions + op->direction_count;
         direction++) {
        const struct csr *a = direction->owns_rows ? &direction->normal.a : &op->input.arrays;
        if (!plan_create(&direction->plan, a, &wanted, &op->share, &op->budget, advisor, error))
            return false;
    }
    drop_unused_permutation(op);
    if (wanted.calls < options->plan.calls)
        snprintf(op->directions[0].plan.reason, REASON_BYTES,
                 "Memory is short, so the rows are not converted.");
    explain_copies(op);
    op->usable = true;
    op->setup_seconds = clock_seconds() - start;
    return true;
}

bool operator_offers(const struct linear_operator *op, enum operation operation)
{
    if (!op->options.plan.reproducible)
        return true;
    bool announced = false;
    for (enum operation other = 0; other < OPERATION_COUNT; other++)
        announced |= op->options.announced[other] && without_idle_conjugate(&op->input, other) ==
                                                         without_idle_conjugate(&op->input, operation);
    return announced;
}

static bool kernel_takes(const struct plan *plan, const struct product *product, bool with_dot)
{
    if (!kernel_works_in_panels(plan->kernel))
        return product->x_row_stride == 1 && product->y_row_stride == 1;
    return !with_dot && product->vectors > 1 &&
           (product->x_vector_stride == 1 || plan->choice.variant.staged);
}

void operator_apply(const struct linear_operator *op, enum operation operation, const struct product *product,
                    double _Complex *dot)
{
    operation = simplest(&op->input, operation);
    const struct direction *direction = find_direction(op, operation);
    if (direction && kernel_takes(&direction->plan, product, dot != NULL)) {
        if (dot)
            *dot = kernel_multiply_dot(direction->plan.kernel, product->alpha, product->x, product->beta,
                                       product->y);
        else
            kernel_multiply_many(direction->plan.kernel, product);
        return;
    }
    if (!direction)
        direction = &op->directions[0];
    struct untuned untuned = {.a = &direction->plan.a,
                              .transposed = transposes(operation) != transposes(direction->operation),
                              .conjugated = conjugates(operation) != conjugates(direction->operation),
                              .threads = direction->plan.choice.threads,
                              .isa = isa_widest(op->share.isas)};
    untuned_multiply(&untuned, product, dot);
}

bool operator_update_values(struct linear_operator *op, const void *values, struct error *error)
{
    if (!check_values(op, values, error))
        return false;
    op->usable = false;
    op->input.arrays.values = values;
    for (struct direction *direction = op->directions; direction < op->directions + op->direction_count;
         direction++) {
        struct normal *normal = &direction->normal;
        if (direction->owns_rows)
            normal_refill(normal, values, op->share.threads);
        if (!plan_update_values(&direction->plan, direction->owns_rows ? normal->a.values : values, error))
            return false;
    }
    explain_copies(op);
    op->usable = true;
    return true;
}

void operator_release(struct linear_operator *op)
{
    for (; op->direction_count > 0; op->direction_count--) {
        plan_release(&op->directions[op->direction_count - 1].plan);
        arena_release(&op->directions[op->direction_count - 1].normal.memory);
    }
    arena_release(&op->given_order);
}
