#include "profiler/explain/trace/trace.h"

#include "kernels/base/team.h"
#include "kernels/run/kernel.h"
#include "profiler/explain/trace/record.h"

#include <stdlib.h>

enum {
    LINE_BYTES_MIN = 16, /* the widest entry */
    LINE_BYTES_MAX = 4096,
    SAMPLES_MAX = 1 << 23,
    /* A first-level cache has about 64 sets, and keeps its ways only while one of them is left. */
    FIRST_RATE_BITS_MAX = 6,
    RATE_BITS_MAX = 24,
};

static bool is_power_of_two(int number)
{
    return number > 0 && (number & (number - 1)) == 0;
}

static bool check_cache(const struct trace_cache *cache, int level, struct error *error)
{
    if (!is_power_of_two(cache->line_bytes) || cache->line_bytes < LINE_BYTES_MIN ||
        cache->line_bytes > LINE_BYTES_MAX)
        return FAIL(error, ERROR_INVALID,
                    "cache level %d has lines of %d bytes; a trace needs a power of two from %d to %d", level,
                    cache->line_bytes, LINE_BYTES_MIN, LINE_BYTES_MAX);
    if (cache->bytes < cache->line_bytes)
        return FAIL(error, ERROR_INVALID, "cache level %d is smaller than one of its lines", level);
    if (cache->ways < 0 || cache->ways > cache->bytes / cache->line_bytes)
        return FAIL(error, ERROR_INVALID, "cache level %d cannot have %d ways", level, cache->ways);
    return cache->threads > 0 || FAIL(error, ERROR_INVALID, "cache level %d serves no thread", level);
}

static bool check_request(const struct trace_request *request, struct error *error)
{
    if (request->threads < 1 || request->threads > THREADS_MAX)
        return FAIL(error, ERROR_INVALID, "a trace needs 1 to %d threads, not %d", THREADS_MAX,
                    request->threads);
    if (request->level_count < 1 || request->level_count > TRACE_LEVELS_MAX)
        return FAIL(error, ERROR_INVALID, "a trace needs 1 to %d cache levels, not %d", TRACE_LEVELS_MAX,
                    request->level_count);
    if (request->one_line_in != 0 &&
        (!is_power_of_two(request->one_line_in) || request->one_line_in > 1 << RATE_BITS_MAX))
        return FAIL(error, ERROR_INVALID, "a trace follows one line in a power of two up to %d, not in %d",
                    1 << RATE_BITS_MAX, request->one_line_in);
    for (int level = 0; level < request->level_count; level++)
        if (!check_cache(&request->levels[level], level + 1, error))
            return false;
    return true;
}

/* Layouts and the order of their entries are the same for every instruction set. */
static struct program *create_portable(const struct trace_request *request, struct array_map *map,
                                       struct error *error)
{
    struct variant variant = request->variant;
    variant.isa = variant.isa ? ISA_PORTABLE : ISA_NONE;
    variant.gather = 0;
    struct problem problem = {.traits = request->traits,
                              .isas = 1U << ISA_PORTABLE,
                              .threads = request->threads,
                              .known_order = request->order,
                              .given_order = request->order};
    return registry_accepts(&variant, &problem, error)
               ? program_create_mapped(request->a, &variant, &problem, NULL, map, error)
               : NULL;
}

static struct recording_plan plan_recording(const struct trace_request *request, const struct array_map *map)
{
    const struct csr *a = request->a;
    struct recording_plan plan = {.map = map,
                                  .threads = request->threads,
                                  .entry_bytes = (int)value_bytes(a->value_type),
                                  .shortest_line_bytes = LINE_BYTES_MAX,
                                  .samples_max = request->one_line_in ? INT32_MAX : SAMPLES_MAX};
    for (int level = 0; level < request->level_count; level++) {
        plan.shortest_line_bytes = (int)min64(plan.shortest_line_bytes, request->levels[level].line_bytes);
        plan.longest_line_bytes = (int)max64(plan.longest_line_bytes, request->levels[level].line_bytes);
    }
    if (request->samples_max > 0)
        plan.samples_max = request->samples_max;
    if (request->one_line_in) {
        plan.rate_bits = __builtin_ctz(request->one_line_in);
        return plan;
    }
    int64_t csr_accesses = 3 * a->nnz + 2 * a->rows;
    while (csr_accesses >> plan.rate_bits > plan.samples_max / 2 && plan.rate_bits < FIRST_RATE_BITS_MAX)
        plan.rate_bits++;
    return plan;
}

/* A sample that outgrows its room is taken again, thinner. */
static struct recording *record(const struct trace_request *request, const struct program *program,
                                const struct array_map *map, const void *x, void *y, struct error *error)
{
    for (struct recording_plan plan = plan_recording(request, map);; plan.rate_bits++) {
        struct recording *recording = recording_create(&plan);
        bool ran = recording ? schedule_multiply(program, x, y, recording, error) : fail_for_memory(error);
        if (ran && !recording->overflowed)
            return recording;
        recording_destroy(recording);
        if (!ran)
            return NULL;
        if (request->one_line_in || plan.rate_bits == RATE_BITS_MAX) {
            error_set(error, ERROR_INVALID, "the stream is too long to follow one line in %d",
                      1 << plan.rate_bits);
            return NULL;
        }
    }
}

static bool analyse(struct trace *trace, struct recording *recording, struct error *error)
{
    trace->line_bytes = 1 << recording->stream.line_bits;
    trace->one_line_in = 1 << recording->stream.rate_bits;
    recording_count(recording, trace);
    line_users_count(&recording->users, trace);
    return (reuse_histograms(&recording->stream, trace) && caches_simulate(&recording->stream, trace)) ||
           fail_for_memory(error);
}

static bool follow(struct trace *trace, const struct trace_request *request, const struct program *program,
                   struct array_map *map, struct error *error)
{
    const struct csr *a = request->a;
    int64_t entry_bytes = (int64_t)value_bytes(a->value_type);
    void *x = calloc(a->cols + 1, entry_bytes);
    void *y = calloc(a->rows + 1, entry_bytes);
    array_map_add(map, ARRAY_X, x, a->cols * entry_bytes);
    array_map_add(map, ARRAY_Y, y, a->rows * entry_bytes);
    struct recording *recording = NULL;
    if (!x || !y)
        fail_for_memory(error);
    else if (map->count > MAPPED_ARRAYS_MAX)
        error_set(error, ERROR_NOT_APPLICABLE, "kernel %s has too many arrays to trace", trace->kernel);
    else
        recording = record(request, program, map, x, y, error);
    free(x);
    free(y);
    trace->isolated = program->staged_x ? ARRAY_STAGED_X : ARRAY_X;
    bool followed = recording && analyse(trace, recording, error);
    recording_destroy(recording);
    return followed;
}

bool trace_run(struct trace *trace, const struct trace_request *request, struct error *error)
{
    memset(trace, 0, sizeof *trace);
    if (!check_request(request, error))
        return false;
    variant_name(&request->variant, trace->kernel);
    trace->threads = request->threads;
    trace->threads_per_group = (int)divide_up(request->threads, TRACE_GROUPS_MAX);
    trace->groups = (int)divide_up(request->threads, trace->threads_per_group);
    trace->sharing.has_solver = request->a->rows == request->a->cols;
    trace->level_count = request->level_count;
    for (int level = 0; level < request->level_count; level++)
        trace->levels[level].cache = request->levels[level];

    struct array_map map = {0};
    struct program *program = create_portable(request, &map, error);
    bool followed = program && follow(trace, request, program, &map, error);
    kernel_destroy((struct kernel *)program);
    return followed;
}
