#include "profiler/text/spelling.h"
#include "tests/support/draw.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { TEXT_BYTES = 64 };

static const char *spell(char *(*put)(char *, double), double value, char text[TEXT_BYTES])
{
    *put(text, value) = '\0';
    assert_in_range(strlen(text), 1, REAL_TEXT_BYTES);
    return text;
}

static void numbers_have_their_usual_look(void **state)
{
    static const struct {
        double value;
        const char *plain, *fortran;
    } cases[] = {
        {0.1, "0.1", "1.0000000000000000E-01"},
        {-0.0, "-0", "-0.0000000000000000E+00"},
        {1200, "1200", "1.2000000000000000E+03"},
        {-12.75, "-12.75", "-1.2750000000000000E+01"},
        {0.00012, "0.00012", "1.2000000000000000E-04"},
        {1e23, "1e+23", "1.0000000000000000E+23"},
        {DBL_TRUE_MIN, "5e-324", "5.0000000000000000E-324"},
        {-DBL_MAX, "-1.7976931348623157e+308", "-1.7976931348623157E+308"},
        {-INFINITY, "-inf", "-Inf"},
        {NAN, "nan", "NaN"},
    };
    (void)state;
    char text[TEXT_BYTES];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(spell(put_real, cases[i].value, text), cases[i].plain);
        assert_string_equal(spell(put_fortran_real, cases[i].value, text), cases[i].fortran);
    }
    *put_count(text, UINT64_MAX) = '\0';
    assert_string_equal(text, "18446744073709551615");
}

static void assert_exact_and_shortest(double value)
{
    char text[TEXT_BYTES], shorter[TEXT_BYTES];
    if (strtod(spell(put_real, value, text), NULL) != value ||
        strtod(spell(put_fortran_real, value, text), NULL) != value)
        fail_msg("%a is written as %s", value, text);
    int decimals = (int)(strchr(text, 'E') - text) - 2;
    while (decimals > 0 && text[decimals + 1] == '0')
        decimals--;
    if (decimals == 0)
        return;
    snprintf(shorter, sizeof shorter, "%.*e", decimals - 1, value);
    if (strtod(shorter, NULL) == value)
        fail_msg("%s could be %s", text, shorter);
}

static void every_exponent_reads_back_in_the_fewest_digits(void **state)
{
    enum { DRAWS_PER_EXPONENT = 20 };
    (void)state;
    uint64_t seed = 1;
    for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG; exponent < DBL_MAX_EXP; exponent++) {
        double power = ldexp(1, exponent);
        assert_exact_and_shortest(power);
        assert_exact_and_shortest(nextafter(power, 0));
        assert_exact_and_shortest(nextafter(power, INFINITY));
        for (int i = 0; i < DRAWS_PER_EXPONENT; i++) {
            char text[TEXT_BYTES];
            double value = fabs(draw_value(&seed)) * power;
            assert_exact_and_shortest(value);
            snprintf(text, sizeof text, "%.*e", i % DBL_DECIMAL_DIG, value / 2);
            assert_exact_and_shortest(strtod(text, NULL));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_have_their_usual_look),
        cmocka_unit_test(every_exponent_reads_back_in_the_fewest_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
