/* What names stand for, and when a family declines. */
#include "kernels/catalog/family.h"
#include "kernels/run/kernel.h"
#include "tests/core/described.h"

#include <string.h>

static struct problem problem_for(const struct traits *traits)
{
    return (struct problem){.traits = traits, .isas = isa_detect(), .threads = 2};
}

static struct variant parsed(const char *name)
{
    struct variant variant;
    struct error error;
    if (!variant_parse(name, &variant, &error))
        fail_msg("%s", error.message);
    return variant;
}

static void a_malformed_name_is_not_applicable(void **state)
{
    (void)state;
    const char *const names[] = {
        "",         "/",        "sell/",    "sell//c8",         "sell/c8/c4", "SELL",  "sell/c",
        "sell/c08", "sell/c-8", "sell/c8x", "sell/s9999999999", "sell/rest",  "dia/c8"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct variant variant;
        struct error error = {0};
        assert_false(variant_parse(names[i], &variant, &error));
        assert_int_equal(error.code, ERROR_NOT_APPLICABLE);
    }
}

/* Yesil et al., PPoPP 2023, Section 4.3. */
static void the_29_settings_of_wise_are_reached_by_name(void **state)
{
    (void)state;
    /* clang-format off */
#define HEIGHTS(family, rest) family "/c4/" rest, family "/c8/" rest
#define SCHEDULES(sigma) HEIGHTS("sell", sigma "/i32/contiguous"), HEIGHTS("sell", sigma "/i32/dynamic")
    static const char *const names[] = {
        "csr/plain/dynamic", "csr/plain/static", "csr/plain/contiguous",
        SCHEDULES("s1"),                                                    /* SELLPACK */
        SCHEDULES("s512"), SCHEDULES("s4096"), SCHEDULES("s16384"),         /* Sell-c-sigma */
        HEIGHTS("sell", "sall/i32/dynamic"),                                /* Sell-c-R */
        HEIGHTS("lav", "t100"),                                             /* LAV-1Seg */
        HEIGHTS("lav", "t70"), HEIGHTS("lav", "t80"), HEIGHTS("lav", "t90"),
    };
    /* clang-format on */
    assert_int_equal(COUNT_OF(names), 29);
    struct specimen s = specimen_generate(structure_named("power law"), CLASS_ARBITRARY, VALUE_F64, 1);
    struct sealed sealed = specimen_seal(&s, (struct array_layout){0});
    struct described a = describe_specimen(&s);
    struct problem problem = problem_for(&a.traits);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct variant name = parsed(names[i]), matches[CANDIDATES_MAX];
        struct error error;
        int count = registry_matches(&name, &problem, matches, &error), exact = 0;
        for (int k = 0; k < count; k++) {
            name.isa = matches[k].isa;
            struct kernel *kernel = kernel_create(&sealed.csr, &matches[k], &problem, NULL, &error);
            exact += kernel && variant_equal(&name, &matches[k]);
            kernel_destroy(kernel);
        }
        if (exact == 0)
            fail_msg("none of the %d matches of %s is that setting itself", count, names[i]);
    }
    sealed_free(&sealed);
    specimen_free(&s);
}

/* Asking for the padded format would exceed the budget, and so be an error of another kind. */
static void assert_declines_early(const char *name, const char *structure)
{
    enum { SCRATCH_BYTES = 64 << 10 };
    struct specimen s = specimen_generate(structure_named(structure), CLASS_ARBITRARY, VALUE_F64, 1);
    struct sealed sealed = specimen_seal(&s, (struct array_layout){0});
    struct variant variant = parsed(name);
    struct described a = describe_specimen(&s);
    struct problem problem = problem_for(&a.traits);
    assert_false(registry_accepts(&variant, &problem, NULL));

    a.traits.row_max = a.traits.diagonals = 1;
    assert_true(registry_accepts(&variant, &problem, NULL));
    struct budget budget = {.limit_bytes = SCRATCH_BYTES};
    struct error error = {0};
    assert_null(kernel_create(&sealed.csr, &variant, &problem, &budget, &error));
    assert_int_equal(error.code, ERROR_NOT_APPLICABLE);
    assert_non_null(strstr(error.message, "padding"));
    assert_int_equal(budget.used_bytes, 0);
    sealed_free(&sealed);
    specimen_free(&s);
}

static void ell_and_dia_decline_before_they_allocate_even_if_the_traits_lie(void **state)
{
    (void)state;
    assert_declines_early("ell/portable", "very long row");
    assert_declines_early("dia/portable", "large uniform");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_name_is_not_applicable),
        cmocka_unit_test(the_29_settings_of_wise_are_reached_by_name),
        cmocka_unit_test(ell_and_dia_decline_before_they_allocate_even_if_the_traits_lie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
