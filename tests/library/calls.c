#include "tests/library/calls.h"

#include "tests/library/meter.h"

#include <math.h>
#include <sys/mman.h>

static void create_oracles(struct oracle *oracles, int64_t count, const struct csr *a, struct call call)
{
    uint64_t seed = call.seed;
    const double _Complex scalars[] = {0, 1, 1, draw_value(&seed), draw_number(&seed, VALUE_C64)};
    double _Complex alpha =
        scalars[draw_one_in(&seed, 10) ? 0 : draw_between(&seed, 1, COUNT_OF(scalars) - 1)];
    double _Complex beta = scalars[draw_one_in(&seed, 3) ? 0 : draw_below(&seed, COUNT_OF(scalars))];
    for (int i = 0; i < count; i++) {
        oracles[i] = oracle_create(a, alpha, beta, draw_bits(&seed));
        if (draw_one_in(&seed, 5) && a->cols > 0)
            value_set(oracles[i].x, a->value_type, draw_below(&seed, a->cols), i == 1 ? NAN : -INFINITY);
        if (call.in_order)
            oracle_solve_in_order(&oracles[i]);
        else
            oracle_solve(&oracles[i]);
    }
}

static spmv_status make_call(const spmv_plan *plan, struct call call, struct operands *operands)
{
    const struct operand *x = &operands->x, *y = &operands->y;
    union {
        double wide[2];
        float narrow[2];
    } alpha, beta, dot = {{NAN, NAN}};
    value_set_complex(&alpha, operands->type, 0, operands->oracles->alpha);
    value_set_complex(&beta, operands->type, 0, operands->oracles->beta);
    if (call.function == CALL_APPLY)
        return spmv_apply(plan, call.operation, &alpha, x->data, &beta, y->data);
    if (call.function == CALL_APPLY_DOT) {
        spmv_status status = spmv_apply_dot(plan, call.operation, &alpha, x->data, &beta, y->data, &dot);
        operands->dot = value_get_complex(&dot, operands->type, 0);
        operands->has_dot = true;
        return status;
    }
    bool by_rows = call.arrangement.row_major;
    return spmv_apply_many(plan, call.operation, by_rows ? SPMV_ROW_MAJOR : SPMV_COLUMN_MAJOR,
                           call.arrangement.vectors, &alpha, x->data,
                           by_rows ? x->row_stride : x->vector_stride, &beta, y->data,
                           by_rows ? y->row_stride : y->vector_stride);
}

static bool call_is_right(const spmv_plan *plan, struct call call, struct operands *operands,
                          struct error *error)
{
    int64_t allocations = meter_read().allocations;
    if (operands->oracles->alpha == 0 && call.function != CALL_APPLY_DOT)
        guarded_protect(operands->x.region, PROT_NONE);
    spmv_status status = make_call(plan, call, operands);
    guarded_protect(operands->x.region, PROT_READ | PROT_WRITE);
    if (status != SPMV_OK)
        return FAIL(error, ERROR_INVALID, "%s", spmv_last_error());
    if (meter_read().allocations != allocations)
        return FAIL(error, ERROR_INVALID, "allocated");
    return operands_verify(operands, error);
}

uint64_t assert_call(const spmv_plan *plan, const struct csr *a, struct call call)
{
    static const char *const names[] = {"spmv_apply", "spmv_apply_dot", "spmv_apply_many"};
    struct oracle oracles[ORACLES_PER_CALL];
    int64_t oracle_count = min64(max64(call.arrangement.vectors, 1), ORACLES_PER_CALL);
    create_oracles(oracles, oracle_count, a, call);
    struct operands operands = operands_create(a, call.arrangement.vectors);
    struct error error;
    uint64_t digest = 0;
    bool right = true;
    for (int round = 0; round < 2 && right; round++) {
        operands_load(&operands, oracles, call.arrangement);
        right = call_is_right(plan, call, &operands, &error) &&
                (round == 0 || operands_digest(&operands) == digest ||
                 FAIL(&error, ERROR_INVALID, "other bits at another alignment"));
        digest = operands_digest(&operands);
        call.arrangement.x_place = 5;
        call.arrangement.y_place = 2;
    }
    operands_free(&operands);
    for (int i = 0; i < oracle_count; i++)
        oracle_free(&oracles[i]);
    if (!right)
        fail_msg("%s; %s, %s, operation %d, %s-major: %s", call.label ? call.label : "",
                 spmv_plan_kernel(plan), names[call.function], call.operation,
                 call.arrangement.row_major ? "row" : "column", error.message);
    return digest;
}

static uint64_t assert_operation(const spmv_plan *plan, const struct csr *a, struct call call)
{
    int64_t most_vectors = a->rows + a->cols + a->nnz > 20000 ? 3 : 20;
    uint64_t seed = call.seed, digest = 0;
    for (int i = 0; i < 4; i++) {
        call.function = (enum function[]){CALL_APPLY, CALL_APPLY_DOT, CALL_APPLY_MANY, CALL_APPLY_MANY}[i];
        int64_t vectors = call.function == CALL_APPLY_MANY ? draw_between(&seed, 0, most_vectors) : 1;
        call.arrangement = arrangement_draw(&seed, vectors, i == 3);
        call.seed = draw_bits(&seed);
        if (call.function != CALL_APPLY_DOT || a->rows == a->cols)
            digest = draw_stream(digest, assert_call(plan, a, call));
    }
    return digest;
}

uint64_t assert_every_call(const spmv_plan *plan, const struct stored *stored, spmv_options options,
                           uint64_t seed, const char *label)
{
    int offered = !options.reproducible ? EVERY_OPERATION
                  : options.operations  ? options.operations
                                        : SPMV_FORWARD;
    if (!value_is_complex(stored->type) && offered > SPMV_FORWARD)
        offered |= SPMV_TRANSPOSE | SPMV_CONJUGATE_TRANSPOSE;
    uint64_t digest = 0;
    for (int operation = SPMV_FORWARD; operation <= SPMV_CONJUGATE_TRANSPOSE; operation *= 2) {
        if (!(offered & operation))
            continue;
        struct sealed meaning = stored_meaning(stored, operation);
        struct call call = {.operation = operation,
                            .in_order = options.reproducible,
                            .seed = draw_stream(seed, operation),
                            .label = label};
        digest = draw_stream(digest, assert_operation(plan, &meaning.csr, call));
        sealed_free(&meaning);
    }
    return digest;
}

void assert_forward(const spmv_plan *plan, const struct stored *stored)
{
    struct sealed a = stored_meaning(stored, SPMV_FORWARD);
    assert_multiplies(plan, &a.csr);
    sealed_free(&a);
}
