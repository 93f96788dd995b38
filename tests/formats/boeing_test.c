#include "tests/formats/reading.h"

#include <stdio.h>
#include <string.h>

#define HEAD "A title\n 3 1 1 1\n"
/* Two columns, with rows 1 and 2 in the first and row 2 in the second. The values and their format are open.
 */
#define LOWER(type, format) HEAD type " 2 2 3 0\n(3I2) (3I2) " format "\n 1 3 4\n 1 2 2\n"
#define PLAIN LOWER("rua", "(3F4.1)")
#define PLAIN_MATRIX "2x2 1,1=1 2,1=-2 2,2=3"

static void every_type_is_read(void **state)
{
    (void)state;
    assert_clean(PLAIN " 1.0-2.0 3.0\n", PLAIN_MATRIX);
    assert_clean(LOWER("RSA", "(3F4.1)") " 1.0-2.0 3.0\n", "2x2 1,1=1 1,2=-2 2,1=-2 2,2=3");
    assert_clean(LOWER("iua", "(3I2)") "10-230\n", "2x2 1,1=10 2,1=-2 2,2=30");
    assert_clean(LOWER("psa", ""), "2x2 1,1=1 1,2=1 2,1=1 2,2=1");
    assert_clean(LOWER("cha", "(3F3.0)") " 1. 0. 2.\n 3. 4. 0.\n", "2x2 1,1=1+0i 1,2=2-3i 2,1=2+3i 2,2=4+0i");
    assert_clean(LOWER("csa", "(6F3.0)") " 1. 5. 2. 3. 4. 0.\n", "2x2 1,1=1+5i 1,2=2+3i 2,1=2+3i 2,2=4+0i");
    assert_clean(HEAD "rza 2 2 1\n(3I2) (3I2) (F4.1)\n 1 2 2\n 2\n 1.5\n", "2x2 1,2=-1.5 2,1=1.5");
    assert_clean(HEAD "rra 3 1 2 0\n(3I2) (3I2) (F4.1)\n 1 3\n 3 1\n 1.5\n 0.0\n", "3x1 1,1=0 3,1=1.5");
    assert_clean(HEAD "rra 3 1 0 0\n(3I2) (3I2) (F4.1)\n 1 1\n", "3x1");
    assert_sloppy(LOWER("qua", ""), "2x2 1,1=1 2,1=1 2,2=1", "sample:3: the values are in another file");
}

static void elements_are_assembled(void **state)
{
#define TWO_ELEMENTS(type, values) HEAD type " 3 2 4 " values "\n(3I2) (4I2) (8F3.0)\n 1 3 5\n 1 2 3 2\n"
    (void)state;
    assert_clean(TWO_ELEMENTS("rue", "8") " 1. 2. 3. 4. 5. 6. 7. 8.\n",
                 "3x3 1,1=1 1,2=3 2,1=2 2,2=12 2,3=6 3,2=7 3,3=5");
    assert_clean(TWO_ELEMENTS("rse", "6") " 1. 2. 3. 4. 5. 6.\n",
                 "3x3 1,1=1 1,2=2 2,1=2 2,2=9 2,3=5 3,2=5 3,3=4");
    assert_clean(TWO_ELEMENTS("rze", "2") " 1. 2.\n", "3x3 1,2=-1 2,1=1 2,3=2 3,2=-2");
    assert_clean(TWO_ELEMENTS("pse", "0"), "3x3 1,1=1 1,2=1 2,1=1 2,2=1 2,3=1 3,2=1 3,3=1");
    assert_refused(read_matrix_text(TWO_ELEMENTS("rse", "8")),
                   "sample:3: the elements have 6 values, but the header says 8");
    assert_refused(read_matrix_text(TWO_ELEMENTS("rre", "8")), "sample:3: rectangular elements");
}

static void fields_are_cut_by_their_format(void **state)
{
    (void)state;
    assert_clean(HEAD "pua 999 1 3\n(2I1) (3I3)\n14\n 99100101\n", "999x1 99,1=1 100,1=1 101,1=1");
    assert_clean(LOWER("rua", "(1P,2D10.3)") "-1.500D+00-2.500-100\n 1.250E 02\n",
                 "2x2 1,1=-1.5 2,1=-2.5e-100 2,2=125");
    assert_clean(LOWER("rua", "( 1p3g8.2 )") " 1.00e+0 -2.00+0  .30Q01\n", PLAIN_MATRIX);
    assert_clean(LOWER("rua", "(SP,2(1X,ES7.1E1),2X,F3.1)") " +1.0E+0 -2.0E+0  3.0\n", PLAIN_MATRIX);
    assert_clean(LOWER("rua", "(3E8.1)") " 1.0    -2.00000 3.0\n", PLAIN_MATRIX);
    assert_clean(LOWER("rua", "(*)") "1 -2\n3\n", PLAIN_MATRIX);
    assert_clean(LOWER("rua", "(3E4.1)") " Inf-Inf NaN\n", "2x2 1,1=inf 2,1=-inf 2,2=nan");
    char card[256];
    snprintf(card, sizeof card, "%s%-72s%s\n", PLAIN, " 1.0-2.0 3.0", "CARD0007");
    assert_clean(card, PLAIN_MATRIX);
}

static void implied_points_and_scales_apply(void **state)
{
    (void)state;
    assert_sloppy(LOWER("rua", "(3F6.2)") "   125  -2.5  25E2\n", "2x2 1,1=1.25 2,1=-2.5 2,2=25",
                  "sample:7: a value has no");
    assert_sloppy(LOWER("rua", "(2P,3F6.1)") "  12.5 1.0E1   125\n", "2x2 1,1=0.125 2,1=10 2,2=0.125",
                  "is scaled");
    assert_sloppy(LOWER("rua", "(-1P3F4.1)") " 0.1-0.2 0.3\n", PLAIN_MATRIX, "is scaled");
    assert_clean(LOWER("rua", "(3F4.1)") " 1.0   0 3.0\n", "2x2 1,1=1 2,1=0 2,2=3");
    assert_sloppy(LOWER("rua", "(2E15.8)") "1 -2\n3\n", PLAIN_MATRIX, "sample:7: this line does not follow");
    assert_refused(read_matrix_text(LOWER("rua", "(2F4.1)") "  10  20\n    3.0\n"),
                   "sample:7: the format implies");
}

static void lines_off_their_columns_are_never_cut(void **state)
{
    (void)state;
    assert_sloppy(PLAIN "    1.0   -2.0   3.0\n", PLAIN_MATRIX, "sample:7: this line does not follow");
    assert_sloppy(PLAIN " 1.0\n-2.0\n 3.0\n", PLAIN_MATRIX, "does not follow");
    assert_sloppy(PLAIN "1.0\t-2.00\t3.0\n", PLAIN_MATRIX, "does not follow");
    assert_refused(read_matrix_text(HEAD "pua 999 1 3\n(2I1) (3I3)\n14\n99100101\n"),
                   "sample:6: row 99100101 is outside");
    assert_refused(read_matrix_text(PLAIN "  1.0-2.0 3.0\n"), "sample:7: '1.0-2.0', among the values");
}

static void the_way_it_was_saved_does_not_matter(void **state)
{
    (void)state;
    assert_clean(
        "\xef\xbb\xbf\r\n3 1 1 1\r\nRUA 2 2 3\r\n(3I1)(3I1)(3F4.1)\r\n134\r\n\r\n122  \r% note\r 1.0-2.0 3.0",
        PLAIN_MATRIX);
    assert_sloppy(PLAIN " 1,0-2,0 3,0\n", PLAIN_MATRIX, "commas are read as decimal points");
    const char text[] = PLAIN " 1.0-2.0 3.0\n";
    char wide[2 * sizeof text] = "\xff\xfe";
    for (size_t i = 0; text[i]; i++)
        wide[2 + 2 * i] = text[i];
    assert_matrix(read_matrix_bytes(wide, sizeof wide), PLAIN_MATRIX);
}

static void what_follows_the_matrix_is_judged(void **state)
{
#define WITH_SIDES "title\n 4 1 1 1 1\nRUA 2 2 3 0\n(3I2) (3I2) (3F4.1) (3F4.1)\nF 1 0\n 1 3 4\n 1 2 2\n"
    (void)state;
    assert_clean(WITH_SIDES " 1.0-2.0 3.0\n 7.0 8.0\n", PLAIN_MATRIX);
    assert_refused(read_matrix_text(WITH_SIDES " 1.0\n 7.0 8.0\n"),
                   "sample:9: the values take 2 lines, but the header says 1");
    assert_sloppy(PLAIN " 1.0-2.0 3.0\n" PLAIN " 4.0 5.0 6.0\n", PLAIN_MATRIX, "only the first of several");
    assert_sloppy(LOWER("rua", "(5F4.1)") " 1.0-2.0 3.0     9.0\n", PLAIN_MATRIX, "sample:7: what follows");
    assert_refused(read_matrix_text(PLAIN " 1.0-2.0 3.0\n 4.0\n"), "sample:8: the file goes on");
    assert_refused(read_matrix_text(LOWER("rua", "(4F4.1)") " 1.0-2.0 3.0 4.0\n"),
                   "sample:7: the line goes on");
}

static void a_symmetry_takes_either_triangle_but_not_both(void **state)
{
    (void)state;
    assert_sloppy(HEAD "rsa 2 2 1\n(3I2) (3I2) (F4.1)\n 1 1 2\n 1\n 1.5\n", "2x2 1,2=1.5 2,1=1.5",
                  "sample:6: entries above");
    assert_refused(read_matrix_text(HEAD "psa 2 2 2\n(3I2) (3I2)\n 1 2 3\n 2 1\n"),
                   "sample:6: both triangles are listed");
    assert_refused(read_matrix_text(HEAD "psa 3 2 2\n(3I2) (3I2)\n 1 2 3\n 2 1\n"),
                   "sample:3: the type has a symmetry");
}

static void damage_is_refused_with_its_line(void **state)
{
    (void)state;
    assert_refused(read_matrix_text(LOWER("rxa", "(3F4.1)")), "sample:3: 'rxa' is no type");
    assert_refused(read_matrix_text(LOWER("rua", "")),
                   "sample:4: the Fortran format of the values is missing");
    assert_refused(read_matrix_text(LOWER("rua", "(3A4)")), "sample:4: the format of the values, at '(3A4)'");
    assert_refused(read_matrix_text(LOWER("rua", "(9999(9999(9999X)))")),
                   "sample:4: the format of the values");
    assert_refused(read_matrix_text(HEAD "pua -2 2 2\n"), "sample:3: the size -2 is negative");
    assert_refused(read_matrix_text(HEAD "pua 2 2 2\n(3I2) (3I2)\n 0 1 2\n"),
                   "sample:5: pointer 1 of 3 is 0");
    assert_refused(read_matrix_text(HEAD "pua 2 2 2\n(3I2) (3I2)\n 1 2 2\n"),
                   "sample:5: pointer 3 of 3 is 2");
    assert_refused(read_matrix_text(HEAD "pua 2 2 2\n(3I2) (3I2)\n 1 2 3\n 1 3\n"),
                   "sample:6: row 3 is outside 1 to 2");
    assert_refused(read_matrix_text(PLAIN " 1.0 2.x 3.0\n"), "sample:7: '2.x', among the values");
    assert_refused(read_matrix_text(LOWER("rua", "(E9.1)") " 1.0E+999\n"),
                   "not a number in double precision");
}

static void no_file_that_is_cut_short_is_read(void **state)
{
    (void)state;
    const char text[] = LOWER("rua", "(2E9.2)") " 1.00E+00-2.00E+00\n 3.25E+11";
    for (size_t bytes = strlen(HEAD "rua 2 2 3"); bytes < strlen(text); bytes++)
        assert_refused(read_matrix_bytes(text, bytes), "sample:");
    assert_clean(text, "2x2 1,1=1 2,1=-2 2,2=325000000000");
}

static void empty_promises_are_refused_before_allocating(void **state)
{
    (void)state;
    assert_refused(read_matrix_text(HEAD "rua 2 2 99999999999\n(3I2) (3I2) (F4.1)\n"),
                   "sample:3: 200000000001 numbers are promised");
    assert_refused(read_matrix_text(HEAD "pra 99999999999 1 0\n(3I2) (3I2)\n 1 1\n"),
                   "sample:3: reading this takes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_read),
        cmocka_unit_test(elements_are_assembled),
        cmocka_unit_test(fields_are_cut_by_their_format),
        cmocka_unit_test(implied_points_and_scales_apply),
        cmocka_unit_test(lines_off_their_columns_are_never_cut),
        cmocka_unit_test(the_way_it_was_saved_does_not_matter),
        cmocka_unit_test(what_follows_the_matrix_is_judged),
        cmocka_unit_test(a_symmetry_takes_either_triangle_but_not_both),
        cmocka_unit_test(damage_is_refused_with_its_line),
        cmocka_unit_test(no_file_that_is_cut_short_is_read),
        cmocka_unit_test(empty_promises_are_refused_before_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
