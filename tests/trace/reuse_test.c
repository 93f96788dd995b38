/* Reuse distances against a brute-force count, and sampled results against exact ones. */
#include "profiler/explain/trace/record.h"
#include "profiler/matrices/generate/generate.h"
#include "tests/support/draw.h"
#include "tests/trace/traced.h"

enum {
    STREAM_MAX = 8192,
    LINES_PER_ARRAY = 256,
    LINES_MAX = ARRAY_ROLE_COUNT * LINES_PER_ARRAY,
    THREADS = 3
};

struct stream {
    struct access samples[STREAM_MAX];
    int count;
};

/* Walks back, round the end of the stream, to the line's last use. */
static int distance_by_brute_force(const struct stream *stream, int place)
{
    bool seen[LINES_MAX] = {0};
    int distance = 0;
    for (int back = 1;; back++) {
        uint32_t line = stream->samples[(place - back + stream->count) % stream->count].line;
        if (line == stream->samples[place].line)
            return distance;
        distance += !seen[line];
        seen[line] = true;
    }
}

static void distances_equal_a_brute_force_count(void **state)
{
    (void)state;
    static struct stream stream;
    static uint32_t last_uses[LINES_MAX];
    static uint32_t distances[STREAM_MAX];
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        stream.count = round < 131 ? round : (int)draw_between(&seed, 1, 1500);
        int64_t lines = draw_between(&seed, 1, 400);
        for (int i = 0; i < stream.count; i++)
            stream.samples[i].line = draw_below(&seed, draw_one_in(&seed, 2) ? lines : 1 + lines / 20);
        assert_true(reuse_distances(stream.samples, stream.count, last_uses, distances));
        for (int i = 0; i < stream.count; i++)
            assert_int_equal(distances[i], distance_by_brute_force(&stream, i));
    }
}

static void touch(struct stream *stream, enum array_role role, int64_t offset_bytes)
{
    assert_true(stream->count < STREAM_MAX && offset_bytes / 64 < LINES_PER_ARRAY);
    stream->samples[stream->count++] =
        (struct access){.line = role * LINES_PER_ARRAY + offset_bytes / 64, .role = role};
}

/* The textbook loop. The compiler may load the value before the column, after it, or after x. */
static void write_plain_stream(const struct csr *a, int thread, int value_place, struct stream *stream)
{
    int64_t row = csr_split(a, thread, THREADS, 0);
    stream->count = 0;
    touch(stream, ARRAY_ROW_POINTERS, 4 * row);
    for (; row < csr_split(a, thread + 1, THREADS, 0); row++) {
        touch(stream, ARRAY_ROW_POINTERS, 4 * (row + 1));
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++) {
            for (int place = 0; place < 3; place++) {
                if (place == value_place)
                    touch(stream, ARRAY_VALUES, 8 * entry);
                if (place < 2)
                    touch(stream, place ? ARRAY_X : ARRAY_COLUMN_INDICES,
                          place ? 8 * csr_col(a, entry) : 4 * entry);
            }
        }
        touch(stream, ARRAY_Y, 8 * row);
    }
}

/* Returns the misses of a fully associative cache of that many lines. */
static int count_distances(const struct stream *stream, int64_t bins[][TRACE_BINS], int cache_lines)
{
    int misses = 0;
    for (int i = 0; i < stream->count; i++) {
        int distance = distance_by_brute_force(stream, i);
        int bin = 0;
        while (distance >= 1 << bin)
            bin++;
        bins[stream->samples[i].role][bin]++;
        misses += distance >= cache_lines;
    }
    return misses;
}

static bool matches_the_textbook_loop(const struct csr *a, const struct trace *trace, int value_place)
{
    static struct stream streams[THREADS];
    static struct stream interleaved;
    int64_t own_bins[ARRAY_ROLE_COUNT][TRACE_BINS] = {0};
    int64_t interleaved_bins[ARRAY_ROLE_COUNT][TRACE_BINS] = {0};
    for (int thread = 0; thread < THREADS; thread++) {
        write_plain_stream(a, thread, value_place, &streams[thread]);
        count_distances(&streams[thread], own_bins, 0);
    }
    interleaved.count = 0;
    for (int first = 0; first < STREAM_MAX; first += TURN_ACCESSES)
        for (int thread = 0; thread < THREADS; thread++)
            for (int i = first; i < first + TURN_ACCESSES && i < streams[thread].count; i++)
                interleaved.samples[interleaved.count++] = streams[thread].samples[i];
    bool matches = count_distances(&interleaved, interleaved_bins, trace->levels[0].cache.ways) ==
                   trace->levels[0].misses;
    for (int role = 0; role < ARRAY_ROLE_COUNT; role++)
        matches =
            matches && memcmp(own_bins[role], trace->arrays[role].own_reuse, sizeof own_bins[role]) == 0 &&
            memcmp(interleaved_bins[role], trace->arrays[role].interleaved_reuse, sizeof own_bins[role]) == 0;
    return matches;
}

static void the_baseline_has_the_distances_of_the_textbook_loop(void **state)
{
    (void)state;
    static const char *const kinds[] = {"uniform", "circuit", "diagonals"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct csr a = generated(kinds[i], 150);
        struct trace_request request = request_for(&a, "csr/plain", THREADS);
        request.levels[0] = (struct trace_cache){24 * 64L, 64, 24, THREADS};
        const struct trace *trace = trace_of(&request);
        assert_int_equal(trace->one_line_in, 1);
        assert_true(matches_the_textbook_loop(&a, trace, 0) || matches_the_textbook_loop(&a, trace, 1) ||
                    matches_the_textbook_loop(&a, trace, 2));
        generated_free(&a);
    }
}

static void assert_near(int64_t sampled, int64_t exact, int64_t scale)
{
    int64_t margin = scale / 10;
    if (llabs(sampled - exact) > margin)
        fail_msg("the sample gives %lld, not %lld +- %lld", (long long)sampled, (long long)exact,
                 (long long)margin);
}

static int64_t accesses_beyond(const struct trace *trace, const int64_t bins[TRACE_BINS], int64_t bytes)
{
    int64_t accesses = 0;
    for (int bin = 0; bin < trace->bin_count; bin++)
        accesses += trace_bin_bytes(trace, bin) > bytes ? bins[bin] : 0;
    return accesses;
}

static void compare_with_exact(const struct trace *sampled, const struct trace *exact)
{
    assert_int_equal(sampled->loads, exact->loads);
    assert_int_equal(sampled->bytes, exact->bytes);
    assert_memory_equal(&sampled->sharing, &exact->sharing, sizeof exact->sharing);
    for (int index = 0; index < exact->level_count; index++) {
        const struct trace_level *level = &exact->levels[index];
        assert_near(sampled->levels[index].misses, level->misses, level->misses);
        assert_near(sampled->levels[index].saved_misses, level->saved_misses, level->misses / 2);
    }
    const struct trace_array *x = &exact->arrays[ARRAY_X];
    const struct trace_array *sampled_x = &sampled->arrays[ARRAY_X];
    for (int64_t bytes = 16 << 10; bytes < 16 << 20; bytes *= 2) {
        assert_near(accesses_beyond(sampled, sampled_x->own_reuse, bytes),
                    accesses_beyond(exact, x->own_reuse, bytes), x->loads);
        assert_near(accesses_beyond(sampled, sampled_x->interleaved_reuse, bytes),
                    accesses_beyond(exact, x->interleaved_reuse, bytes), x->loads);
    }
}

static void a_sample_agrees_with_the_whole(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"uniform", "csr/plain"}, {"circuit", "sell"}, {"geometric", "csr/plain"}};
    static struct trace exact;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct csr a = generated(cases[i][0], 40000);
        struct trace_request request = request_for(&a, cases[i][1], 4);
        request.level_count = 2;
        request.levels[0] = (struct trace_cache){32 << 10, 64, 8, 1};
        request.levels[1] = (struct trace_cache){384 << 10, 64, 12, 2};
        request.one_line_in = 1;
        exact = *trace_of(&request);
        for (request.one_line_in = 4; request.one_line_in <= 16; request.one_line_in *= 4)
            compare_with_exact(trace_of(&request), &exact);
        generated_free(&a);
    }
}

static void a_sample_keeps_to_its_room(void **state)
{
    (void)state;
    struct csr a = generated("uniform", 20000);
    struct trace_request request = request_for(&a, "csr/plain", 2);
    assert_int_equal(trace_of(&request)->one_line_in, 1);

    /* Of 640,000 accesses. */
    request.samples_max = 100000;
    assert_int_equal(trace_of(&request)->one_line_in, 16);

    /* Bins and a permutation make a stream longer than the entries foretell, so it is taken again. */
    request = request_for(&a, "tile/binned/rcm", 2);
    request.samples_max = 1280000;
    const struct trace *trace = trace_of(&request);
    assert_true(trace->loads + trace->stores > request.samples_max);
    assert_int_equal(trace->one_line_in, 2);

    static struct trace refused;
    struct error error;
    request.one_line_in = 1;
    assert_false(trace_run(&refused, &request, &error));
    assert_string_equal(error.message, "the stream is too long to follow one line in 1");
    generated_free(&a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_equal_a_brute_force_count),
        cmocka_unit_test(the_baseline_has_the_distances_of_the_textbook_loop),
        cmocka_unit_test(a_sample_agrees_with_the_whole),
        cmocka_unit_test(a_sample_keeps_to_its_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
