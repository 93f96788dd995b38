/* Lessons are valid, of the size asked for, and varied. */
#include "profiler/matrices/generate/curriculum.h"
#include "profiler/matrices/generate/families.h"
#include "tests/generate/made.h"

#include <omp.h>
#include <string.h>

static struct lesson lesson_of(uint64_t seed, int64_t index, int64_t nnz)
{
    struct lesson lesson;
    struct error error;
    if (!lesson_generate(&lesson, seed, index, nnz, &error))
        fail_msg("%s: %s", lesson.name, error.message);
    expect_well_formed(&lesson.a);
    if (lesson.a.nnz > 2 * nnz || 2 * lesson.a.nnz < nnz)
        fail_msg("%s has %g entries", lesson.name, (double)lesson.a.nnz);
    assert_string_equal(lesson.family, matrix_families[index % topic_count].family);
    return lesson;
}

static void lessons_of_every_size_are_valid(void **state)
{
    (void)state;
    for (int index = 0; index < 20 * topic_count; index++) {
        struct lesson lesson = lesson_of(7, index, index < topic_count ? 150000 : 5000 + 20 * index);
        lesson_free(&lesson);
    }
}

static void lessons_vary_in_symmetry_shape_and_values(void **state)
{
    (void)state;
    enum { LESSONS = 300 };
    int symmetric = 0, oblong = 0, one_value = 0, few = 0, thousands = 0;
    for (int index = 0; index < LESSONS; index++) {
        struct lesson lesson = lesson_of(1, index, 12000);
        int64_t distinct = distinct_values(&lesson.a);
        symmetric += facts_of(&lesson.a).symmetric_values;
        oblong += lesson.a.rows != lesson.a.cols;
        one_value += distinct == 1;
        few += distinct > 1 && distinct <= 256;
        thousands += distinct > 256 && distinct < lesson.a.nnz / 3;
        lesson_free(&lesson);
    }
    assert_in_range(100 * symmetric / LESSONS, 40, 62);
    assert_in_range(100 * oblong / LESSONS, 5, 15);
    assert_in_range(100 * one_value / LESSONS, 17, 32);
    assert_in_range(100 * few / LESSONS, 13, 28);
    assert_in_range(100 * thousands / LESSONS, 8, 28);
}

static void a_lesson_follows_from_its_seed_and_index(void **state)
{
    (void)state;
    for (int index = 0; index < topic_count; index++) {
        struct lesson lessons[] = {lesson_of(3, index, 8000), lesson_of(3, index, 8000),
                                   lesson_of(4, index, 8000), lesson_of(3, index + topic_count, 8000)};
        for (int i = 1; i < 4; i++) {
            assert_int_equal(checksum(&lessons[0].a) == checksum(&lessons[i].a), i == 1);
            lesson_free(&lessons[i]);
        }
        lesson_free(&lessons[0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lessons_of_every_size_are_valid),
        cmocka_unit_test(lessons_vary_in_symmetry_shape_and_values),
        cmocka_unit_test(a_lesson_follows_from_its_seed_and_index),
    };
    omp_set_num_threads(1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
