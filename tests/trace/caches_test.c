/* Misses and splits of the ways, on streams short enough to work by hand. */
#include "profiler/explain/trace/sample.h"
#include "tests/trace/traced.h"

#include <ctype.h>

/* A digit is that line of x. A letter is line 10, 11... of y, which a capital writes. A slash passes to the
 * next thread, of two. */
static const struct trace *simulate(const char *text, struct trace_cache inner, struct trace_cache outer)
{
    static struct trace trace;
    struct access samples[64];
    struct stream_sample stream = {samples, .lines = 36, .line_bits = 6};
    for (int thread = 0; *text; text++) {
        if (*text == '/')
            thread = !thread;
        else if (isdigit(*text))
            samples[stream.count++] = (struct access){*text - '0', 0, thread, ARRAY_X, false};
        else
            samples[stream.count++] =
                (struct access){10 + tolower(*text) - 'a', 0, thread, ARRAY_Y, isupper(*text)};
    }
    trace = (struct trace){.threads = 2,
                           .groups = 2,
                           .threads_per_group = 1,
                           .one_line_in = 1,
                           .isolated = ARRAY_X,
                           .level_count = outer.bytes ? 2 : 1,
                           .levels = {{.cache = inner}, {.cache = outer}}};
    for (int i = 0; i < stream.count; i++)
        trace.arrays[samples[i].role].loads++;
    assert_true(caches_simulate(&stream, &trace));
    return &trace;
}

static const struct trace_level *simulate_one(const char *text, struct trace_cache cache)
{
    return simulate(text, cache, (struct trace_cache){0})->levels;
}

static const struct trace_cache four_ways = {256, 64, 4, 1};

static void a_loop_misses_only_if_it_does_not_fit(void **state)
{
    (void)state;
    assert_int_equal(simulate_one("0123", four_ways)->misses, 0);
    assert_int_equal(simulate_one("01234", four_ways)->misses, 5);
    assert_int_equal(simulate_one("01020304", four_ways)->misses, 4);
}

static void lines_of_one_set_conflict(void **state)
{
    (void)state;
    struct trace_cache two_sets = {256, 64, 2, 1};
    assert_int_equal(simulate_one("0123", two_sets)->misses, 0);
    assert_int_equal(simulate_one("0241", two_sets)->misses, 3);
}

static void ways_of_its_own_keep_x_from_a_stream(void **state)
{
    (void)state;
    const struct trace_level *level = simulate_one("01abc01def", four_ways);
    assert_int_equal(level->misses, 10);
    assert_int_equal(level->array_misses[ARRAY_X], 4);
    assert_int_equal(level->split_misses[1], 10);
    assert_int_equal(level->split_misses[2], 6);
    assert_int_equal(level->split_misses[3], 6);
    assert_int_equal(level->best_x_ways, 2);
    assert_int_equal(level->saved_misses, 4);
}

static void a_split_can_cost_misses(void **state)
{
    (void)state;
    const struct trace_level *level = simulate_one("0abc", four_ways);
    assert_int_equal(level->misses, 0);
    assert_int_equal(level->split_misses[1], 0);
    assert_int_equal(level->split_misses[2], 3);
    assert_int_equal(level->best_x_ways, 0);
    assert_int_equal(level->saved_misses, 0);
}

static void some_caches_have_no_splits(void **state)
{
    (void)state;
    assert_string_equal(simulate_one("0", (struct trace_cache){256, 64, 0, 1})->unsplit_reason,
                        "the number of ways is not known");
    assert_string_equal(simulate_one("0", (struct trace_cache){256, 64, 1, 1})->unsplit_reason,
                        "the cache has one way");
    assert_string_equal(simulate_one("0", (struct trace_cache){4096, 64, 64, 1})->unsplit_reason,
                        "the cache has too many ways to list");
    assert_int_equal(simulate_one("01234", (struct trace_cache){256, 64, 0, 1})->misses, 5);
}

static void threads_compete_for_a_shared_cache(void **state)
{
    (void)state;
    struct trace_cache shared = {256, 64, 4, 2};
    assert_int_equal(simulate_one("012/345", four_ways)->misses, 0);
    assert_int_equal(simulate_one("012/345", shared)->misses, 6);
    const struct trace_level *level = simulate_one("01234/4", shared);
    assert_int_equal(level->group_misses[0], 5);
    assert_int_equal(level->group_misses[1], 0);
}

static void a_write_takes_the_line_from_other_instances(void **state)
{
    (void)state;
    struct trace_cache shared = {512, 64, 8, 2};
    const struct trace *trace = simulate("Aa/aa", four_ways, shared);
    assert_int_equal(trace->levels[0].misses, 1);
    assert_int_equal(trace->levels[0].coherence_misses, 1);
    assert_int_equal(trace->levels[0].group_misses[1], 1);
    assert_int_equal(trace->levels[0].split_misses[2], 1);
    assert_int_equal(trace->levels[1].misses, 0);
    assert_int_equal(simulate_one("A/A/A/A", four_ways)->coherence_misses, 4);
    assert_int_equal(simulate_one("a/a", four_ways)->misses, 0);
}

static void an_outer_level_sees_only_misses(void **state)
{
    (void)state;
    /* Line 0 stays in the inner cache, so the other four fit in the outer. */
    const struct trace *trace = simulate("01020304", (struct trace_cache){128, 64, 2, 1}, four_ways);
    assert_int_equal(trace->levels[0].misses, 4);
    assert_int_equal(trace->levels[1].misses, 0);
}

static void a_longer_line_serves_two_misses(void **state)
{
    (void)state;
    const struct trace *trace = simulate("012345", four_ways, (struct trace_cache){256, 128, 2, 1});
    assert_int_equal(trace->levels[0].misses, 6);
    assert_int_equal(trace->levels[1].misses, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_misses_only_if_it_does_not_fit),
        cmocka_unit_test(lines_of_one_set_conflict),
        cmocka_unit_test(ways_of_its_own_keep_x_from_a_stream),
        cmocka_unit_test(a_split_can_cost_misses),
        cmocka_unit_test(some_caches_have_no_splits),
        cmocka_unit_test(threads_compete_for_a_shared_cache),
        cmocka_unit_test(a_write_takes_the_line_from_other_instances),
        cmocka_unit_test(an_outer_level_sees_only_misses),
        cmocka_unit_test(a_longer_line_serves_two_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
