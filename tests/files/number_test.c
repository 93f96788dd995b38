#include "profiler/text/number.h"
#include "tests/files/sample.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 100000 };

static unsigned short seed[3] = {2, 3, 5};

static uint64_t random_bits(void)
{
    uint64_t high = (uint32_t)jrand48(seed);
    return high << 32 | (uint32_t)jrand48(seed);
}

static int random_below(int limit)
{
    return (int)(random_bits() % (uint64_t)limit);
}

static void assert_parses_like_strtod(const char *token)
{
    double expected = strtod(token, NULL), found = NAN;
    enum number_form form = number_parse(token, strlen(token), &found);
    if (isinf(expected) ? form != NUMBER_TOO_LARGE
                        : found != expected || !signbit(found) != !signbit(expected))
        fail_msg("%s gave %a, not %a", token, found, expected);

    char line[128] = {0};
    int length = snprintf(line, sizeof line, "%s", token + (*token == '+'));
    bool has_point = false;
    found = NAN;
    const char *end = number_scan(line, &found, &has_point);
    if (isinf(expected) ? end != NULL
                        : end != line + length || found != expected || !signbit(found) != !signbit(expected))
        fail_msg("scanning %s gave %a, not %a", token, found, expected);
    assert_int_equal(has_point, strchr(token, '.') != NULL);
}

static void agrees_with_strtod_on_random_digits(void **state)
{
    (void)state;
    for (int round = 0; round < 4 * ROUNDS; round++) {
        char token[64];
        int length = 0, digits = 1 + random_below(22), point = random_below(digits + 1);
        token[length++] = random_below(2) ? '-' : '+';
        for (int i = 0; i < digits; i++) {
            if (i == point)
                token[length++] = '.';
            token[length++] = (char)('0' + random_below(10));
        }
        int range = round % 4 ? 40 : 350;
        snprintf(token + length, sizeof token - (size_t)length, "e%d", random_below(2 * range) - range);
        assert_parses_like_strtod(token);
    }
}

/* An odd integer of 54 bits is halfway between two doubles, and so is any half of it. */
static void rounds_ties_to_even(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t tie = random_bits() >> 11 | UINT64_C(1) << 53 | 1;
        int halvings = random_below(4);
        for (int i = 0; i < halvings; i++)
            tie *= 5;
        char token[64];
        snprintf(token, sizeof token, "%" PRIu64 "e-%d", tie + (uint64_t)random_below(3) - 1, halvings);
        assert_parses_like_strtod(token);
    }
}

/* The digits nearest the middle between two doubles are where a short power of ten is least sure. */
static void agrees_with_strtod_near_every_power(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        double low = ldexp((double)(random_bits() >> 11), random_below(2098) - 1127);
        long double middle = ((long double)low + nextafter(low, INFINITY)) / 2;
        char token[64];
        snprintf(token, sizeof token, "%.*Le", 15 + random_below(10), middle);
        assert_parses_like_strtod(token);
        snprintf(token, sizeof token, "%.17g", low);
        assert_parses_like_strtod(token);
    }
    assert_parses_like_strtod("0.0000000000000000000001234567890123456789");
    assert_parses_like_strtod("18446744073709551616");
}

static void reads_typeset_numbers_only_beyond_doubt(void **state)
{
    (void)state;
    static const char *const good[] = {"-1,234,567.5", "-1.234.567,5", "-1'234'567.5",
                                       "\u221212345675000e\u22124"};
    static const char *const bad[] = {"1,23.5",  "1234,567.5", "0,234.5", "1,234,5",
                                      "1.234.5", "1,234.5.6",  "1,2345.5"};
    double value = 0;
    for (size_t i = 0; i < COUNT(good); i++)
        assert_true(number_parse_typeset(good[i], strlen(good[i]), &value) >= NUMBER_PLAIN &&
                    value == -1234567.5);
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(number_parse_typeset(bad[i], strlen(bad[i]), &value), NUMBER_INVALID);
}

static void lets_a_distant_digit_break_a_tie(void **state)
{
    (void)state;
    char token[2048];
    double value;
    for (int last = 0; last <= 1; last++) {
        int length = snprintf(token, sizeof token, "9007199254740993.%01500d", last);
        assert_int_equal(number_parse(token, (size_t)length, &value), NUMBER_POINT);
        assert_true(value == 0x1p53 + 2 * last);
    }
}

static void check_spellings(void)
{
    static const struct {
        const char *token;
        enum number_form form;
        double value;
    } cases[] = {
        {"12", NUMBER_PLAIN, 12},
        {"-Infinity", NUMBER_PLAIN, -INFINITY},
        {"0x1.8p1", NUMBER_PLAIN, 3},
        {"1e-999", NUMBER_PLAIN, 0},
        {"0e99999999999999999999", NUMBER_PLAIN, 0},
        {"5.", NUMBER_POINT, 5},
        {"-.5d-1", NUMBER_POINT, -0.05},
        {"2.5Q2", NUMBER_POINT, 250},
        {"0.25-100", NUMBER_POINT, 0.25e-100},
        {"4.9406564584124654e-324", NUMBER_POINT, DBL_TRUE_MIN},
        {"1.7976931348623157e308", NUMBER_POINT, DBL_MAX},
        {"0,125", NUMBER_COMMA, 0.125},
        {"1,125e-50", NUMBER_COMMA, 1.125e-50},
        {"1,125", NUMBER_DOUBTFUL_COMMA, 1.125},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double value = NAN;
        if (number_parse(cases[i].token, strlen(cases[i].token), &value) != cases[i].form ||
            value != cases[i].value)
            fail_msg("%s is misread", cases[i].token);
    }
}

static void reads_each_spelling(void **state)
{
    (void)state;
    check_spellings();
}

static void ignores_the_locale(void **state)
{
    (void)state;
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        print_message("the de_DE.UTF-8 locale is not installed\n");
        skip();
    }
    check_spellings();
    setlocale(LC_ALL, "C");
}

static void never_takes_part_of_a_token(void **state)
{
    (void)state;
    static const char *const tokens[] = {"",      "-",        ".",     "e5",  "1e",    "1e+",
                                         "1.5.2", "1,234.5",  "1,2,3", "1/2", "1.5-2", "3-100",
                                         "--1",   "infinite", "1.5f",  "0x",  "1e5.0", " 1"};
    for (size_t i = 0; i < sizeof tokens / sizeof *tokens; i++) {
        double value;
        if (number_parse(tokens[i], strlen(tokens[i]), &value) != NUMBER_INVALID)
            fail_msg("'%s' was taken for a number", tokens[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_strtod_on_random_digits),
        cmocka_unit_test(rounds_ties_to_even),
        cmocka_unit_test(agrees_with_strtod_near_every_power),
        cmocka_unit_test(reads_typeset_numbers_only_beyond_doubt),
        cmocka_unit_test(lets_a_distant_digit_break_a_tie),
        cmocka_unit_test(reads_each_spelling),
        cmocka_unit_test(ignores_the_locale),
        cmocka_unit_test(never_takes_part_of_a_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
