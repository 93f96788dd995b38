/* Products at the ends of the exponent range. Every term a x, its sums and the result stay well within it, so
 * plain CSR is right. A kernel that forms a sum of x alone, alpha a or alpha x is not. */
#include "tests/kernels/harness.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Powers of two, which change no class of values. */
enum { VALUE_EXPONENT = 28 };

struct extreme {
    const char *name;
    int x_exponent, alpha_exponent;
};

static void multiply_at(const struct subject *subject, const struct csr *a, struct extreme extreme)
{
    struct operands *operands = subject->scene->operands;
    struct oracle oracle = oracle_create(a, 1, 0, subject->lot);
    oracle.alpha = ldexp(1, extreme.alpha_exponent);
    for (int64_t col = 0; col < a->cols; col++)
        value_set(oracle.x, a->value_type, col,
                  ldexp(value_get(oracle.x, a->value_type, col), extreme.x_exponent));
    oracle_solve(&oracle);

    struct error error;
    operands_load(operands, &oracle, ONE_VECTOR);
    subject_run(subject, operands);
    if (!operands_verify(operands, &error))
        fault("%s: %s", extreme.name, error.message);
    oracle_free(&oracle);
}

static void multiply_rescaled(const struct subject *subject, int exponent, struct extreme first,
                              struct extreme second)
{
    const struct scene *scene = subject->scene;
    struct csr a = scene->matrix.csr;
    void *values = allocate_or_exit(a.nnz, value_bytes(a.value_type));
    for (int64_t entry = 0; entry < a.nnz; entry++)
        value_set(values, a.value_type, entry, ldexp(csr_value(&a, entry), exponent));
    a.values = values;

    struct error error;
    struct subject rescaled = {scene, subject->variant,
                               kernel_create(&a, subject->variant, &scene->problem, NULL, &error),
                               subject->lot, false};
    if (rescaled.kernel) {
        multiply_at(&rescaled, &a, first);
        multiply_at(&rescaled, &a, second);
    } else {
        fault("declined the values times 2^%d: %s", exponent, error.message);
    }
    kernel_destroy(rescaled.kernel);
    free(values);
}

void check_exponent_range(const struct subject *subject)
{
    int top = (value_is_single(subject->scene->matrix.csr.value_type) ? FLT_MAX_EXP : DBL_MAX_EXP) - 1;
    multiply_rescaled(subject, -VALUE_EXPONENT, (struct extreme){"small values and the largest x", top, 2},
                      (struct extreme){"small values and the smallest alpha", 60, 3 - top});
    multiply_rescaled(subject, VALUE_EXPONENT,
                      (struct extreme){"large values and the largest alpha", 20 - top, top - 2},
                      (struct extreme){"large values, and a small x and alpha", 20 - top, -40});
}
