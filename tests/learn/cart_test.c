/* Trees on tables small enough to work by hand. */
#include "kernels/base/numbers.h"
#include "profiler/learn/papers/cart.h"
#include "tests/learn/planted.h"

#include <stdlib.h>

static const int ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
static const int32_t ramp[] = {10, 20, 30, 40, 50, 60, 70, 80};

static void assert_grows(const char *expected, const int32_t *values, int columns, const int labels[8],
                         const int weights[8], struct cart_rules rules)
{
    struct arena arena = {0};
    struct cart_data data = {8, columns, values, NULL};
    assert_true(cart_sort(&data, &arena));
    rules.depth_limit = rules.depth_limit ? rules.depth_limit : CART_DEPTH_MAX;
    json_t *stored = cart_grow(&data, labels, weights, &rules);
    char *text = json_dumps(stored, JSON_COMPACT);
    assert_string_equal(text, expected);
    free(text);
    json_decref(stored);
    arena_release(&arena);
}

static void splits_midway_on_the_column_that_tells(void **state)
{
    (void)state;
    const int32_t values[] = {1, 2, 1, 2, 1, 2, 1, 2, /**/ 9, -7, -5, 5, 7, -3, -9, 3};
    assert_grows("[1,0,-3,-1]", values, 2, (int[]){0, 2, 2, 0, 0, 2, 2, 0}, ones, (struct cart_rules){0});
}

/* The root's Gini impurity is 38/64. Splitting at 45 leaves 4/8 x 6/16 = 3/16, all of which a split at 75
 * removes. So that split is worth 0.1875, and the root's 0.40625. */
static const int three_classes[] = {0, 0, 0, 0, 1, 1, 1, 2};

static void prunes_what_is_not_worth_a_leaf(void **state)
{
    (void)state;
    assert_grows("[0,45,-1,0,75,-2,-3]", ramp, 1, three_classes, ones, (struct cart_rules){.pruning = 0.18});
    assert_grows("[0,45,-1,-2]", ramp, 1, three_classes, ones, (struct cart_rules){.pruning = 0.19});
    assert_grows("[0,45,-1,-2]", ramp, 1, three_classes, ones, (struct cart_rules){.pruning = 0.40});
    assert_grows("[-1]", ramp, 1, three_classes, ones, (struct cart_rules){.pruning = 0.41});
}

/* The first split of an exclusive or gains nothing, and the three together gain 0.5. */
static void keeps_a_useless_split_for_what_follows_it(void **state)
{
    (void)state;
    const int32_t values[] = {0, 0, 0, 0, 2, 2, 2, 2, /**/ 0, 0, 2, 2, 0, 0, 2, 2};
    const int labels[] = {0, 0, 1, 1, 1, 1, 0, 0};
    assert_grows("[0,1,1,1,-1,-2,1,1,-2,-1]", values, 2, labels, ones, (struct cart_rules){.pruning = 0.16});
    assert_grows("[-1]", values, 2, labels, ones, (struct cart_rules){.pruning = 0.17});
}

static void obeys_limits_and_weights(void **state)
{
    (void)state;
    assert_grows("[0,45,-1,-2]", ramp, 1, three_classes, ones, (struct cart_rules){.depth_limit = 1});
    assert_grows("[0,45,-1,-2]", ramp, 1, three_classes, ones, (struct cart_rules){.leaf_weight = 3});
    assert_grows("[0,55,-1,-3]", ramp, 1, three_classes, (int[]){1, 1, 1, 0, 0, 0, 0, 2},
                 (struct cart_rules){0});
    assert_grows("[-1]", ramp, 1, three_classes, (int[8]){0}, (struct cart_rules){0});
}

/* Each bit is set in five of the eight, though no label has all three. */
static void predicts_each_bit_of_a_set_apart(void **state)
{
    (void)state;
    assert_grows("[-8]", (int32_t[8]){0}, 1, (int[]){3, 3, 3, 5, 5, 6, 6, 4}, ones,
                 (struct cart_rules){.label_bits = 4});
    assert_grows("[0,45,-10,-2]", ramp, 1, (int[]){9, 9, 9, 9, 1, 1, 1, 1}, ones,
                 (struct cart_rules){.label_bits = 4});
}

static const struct cart_node *load(const char *text, struct arena *arena)
{
    json_t *stored = json_loads(text, 0, NULL);
    assert_non_null(stored);
    const struct cart_node *tree = cart_load(stored, 2, 3, arena, NULL);
    json_decref(stored);
    return tree;
}

static void loads_only_whole_trees(void **state)
{
    (void)state;
    struct arena arena = {0};
    const struct cart_node *tree = load("[0,5,1,7,-1,-2,-3]", &arena);
    assert_non_null(tree);
    assert_int_equal(cart_label(tree, (int32_t[]){5, 7}), 0);
    assert_int_equal(cart_label(tree, (int32_t[]){5, 8}), 1);
    assert_int_equal(cart_label(tree, (int32_t[]){6, 0}), 2);
    static const char *const damaged[] = {"[]",
                                          "{}",
                                          "[0]",
                                          "[0,5,-1]",
                                          "[-4]",
                                          "[-1,-1]",
                                          "[2,5,-1,-1]",
                                          "[0,5.5,-1,-1]",
                                          "[0,4294967296,-1,-1]",
                                          "[0,0,0,0,0,0,0,0,0,0,0,0]"};
    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        if (load(damaged[i], &arena))
            fail_msg("%s was accepted", damaged[i]);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_midway_on_the_column_that_tells),
        cmocka_unit_test(prunes_what_is_not_worth_a_leaf),
        cmocka_unit_test(keeps_a_useless_split_for_what_follows_it),
        cmocka_unit_test(obeys_limits_and_weights),
        cmocka_unit_test(predicts_each_bit_of_a_set_apart),
        cmocka_unit_test(loads_only_whole_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
