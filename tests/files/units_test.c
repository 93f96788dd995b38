#include "profiler/text/units.h"

#include "kernels/base/numbers.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void units_are_understood(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        enum units measure;
        int64_t amount;
    } cases[] = {
        {"8GiB", UNITS_BYTES, 8589934592},   {"8 g", UNITS_BYTES, 8589934592},
        {"8GB", UNITS_BYTES, 8000000000},    {"0.5KiB", UNITS_BYTES, 512},
        {"2TB", UNITS_BYTES, 2000000000000}, {"010", UNITS_COUNT, 10},
        {"90", UNITS_SECONDS, 90},           {"1.5m", UNITS_SECONDS, 90},
        {"2w", UNITS_SECONDS, 1209600},      {"9223372036854775807", UNITS_COUNT, INT64_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t amount = -1;
        assert_true(units_parse(cases[i].text, cases[i].measure, 0, INT64_MAX, &amount, NULL));
        assert_int_equal(amount, cases[i].amount);
    }
}

static void what_is_doubtful_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"",
                                        "s",
                                        "-1",
                                        "1,5h",
                                        "1.",
                                        ".5h",
                                        "0.5",
                                        "1e3",
                                        "0x10",
                                        "1h30m",
                                        "1M",
                                        "5ms",
                                        "9223372036854775808",
                                        "9223372036854775807w"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        int64_t amount = -1;
        assert_false(units_parse(texts[i], UNITS_SECONDS, 0, INT64_MAX, &amount, NULL));
        assert_int_equal(amount, -1);
    }
}

static void what_is_spelt_reads_back(void **state)
{
    (void)state;
    static const int64_t factors[] = {1, 60, 1000, 1024, 86400, INT64_C(1) << 40};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        int64_t amount = (int64_t)(scramble(seed) % 5000) * factors[seed / 3 % COUNT_OF(factors)], again = -1;
        enum units measure = seed % 3;
        assert_true(units_parse(units_spell(amount, measure).text, measure, amount, amount, &again, NULL));
        assert_int_equal(again, amount);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(units_are_understood),
                                       cmocka_unit_test(what_is_doubtful_is_refused),
                                       cmocka_unit_test(what_is_spelt_reads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
