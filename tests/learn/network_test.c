#include "profiler/learn/papers/network.h"
#include "tests/learn/planted.h"
#include "tests/support/draw.h"

#include <math.h>

/* With the same seed, the same units drop out. */
static float loss_and_gradient(const struct network *network, const struct network_example *example,
                               float dropout, float *gradient)
{
    uint64_t seed = 7;
    return network_gradient(network, example, dropout, &seed, gradient);
}

static void assert_gradient(float dropout)
{
    enum { MOST = 400 };
    float weights[MOST], gradient[MOST] = {0}, ignored[MOST] = {0};
    struct network network = {{3, 9, 8, 7, 6, 4}, weights};
    struct network_example example = {{0.7F, -1.2F, 0.4F}, {true, false, true, true}, 2};
    int count = network_weight_count(&network), moving = 0;
    assert_int_equal(count, 4 * 9 + 10 * 8 + 9 * 7 + 8 * 6 + 7 * 4);
    uint64_t seed = 4;
    for (int i = 0; i < MOST; i++)
        weights[i] = (float)(0.45 * draw_value(&seed) + 0.1);
    weights[count - 4] += 3; /* a wrong class is favoured, so that the loss is steep */
    loss_and_gradient(&network, &example, dropout, gradient);
    for (int i = 0; i < count; i++) {
        const float step = 1e-3F, weight = weights[i];
        weights[i] = weight + step;
        float above = loss_and_gradient(&network, &example, dropout, ignored);
        weights[i] = weight - step;
        float slope = (above - loss_and_gradient(&network, &example, dropout, ignored)) / (2 * step);
        weights[i] = weight;
        if (!(fabsf(slope - gradient[i]) <= 2e-3F + 0.01F * fabsf(slope)))
            fail_msg("weight %d has a gradient of %g, but a slope of %g", i, gradient[i], slope);
        moving += i < 4 * 9 && fabsf(slope) > 0.02F;
    }
    assert_true(moving >= 4); /* the error reached the first layer */
}

static void gradient_matches_finite_differences(void **state)
{
    (void)state;
    assert_gradient(0);
    assert_gradient(0.2F);
}

static void learns_an_exclusive_or_among_what_is_offered(void **state)
{
    (void)state;
    enum { COUNT = 200 };
    static struct network_example examples[COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        float x = (float)draw_value(&seed), y = (float)draw_value(&seed);
        examples[i] = (struct network_example){{x, y}, {true, true, false}, x * y > 0};
    }
    struct arena arena = {0};
    struct network network = {.widths = {2, 20, 16, 12, 10, 3}};
    assert_true(network_train(&network, examples, COUNT,
                              &(struct network_schedule){60, 10, 0.01F, 0.1F, 1e-4F}, &arena));
    for (int corner = 0; corner < 4; corner++) {
        float x = corner & 1 ? 1 : -1, y = corner & 2 ? 1 : -1, chances[3];
        network_predict(&network, &(struct network_example){{x, y}, {true, true, false}, 0}, chances);
        assert_true(chances[x * y > 0] > 0.9);
        assert_true(chances[2] == 0);
    }
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradient_matches_finite_differences),
        cmocka_unit_test(learns_an_exclusive_or_among_what_is_offered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
