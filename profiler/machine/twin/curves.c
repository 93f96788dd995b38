#include "profiler/machine/twin/curves.h"

#include "profiler/json/fields.h"
#include "profiler/json/machine.h"
#include "profiler/machine/twin/quantity.h"

#include <float.h>
#include <limits.h>

const char *const stream_kernel_names[STREAM_KERNEL_COUNT] = {"copy", "scale", "add", "triad"};

static json_t *team_point_to_json(const struct team_point *point, const struct machine *machine)
{
    json_t *levels = json_array(), *stream = json_object();
    for (int i = 0; i < machine->level_count; i++)
        levels = with_element(levels, json_pack("{s:s, s:f, s:f}", "name", machine_level_name(machine, i),
                                                "bytes_per_second", point->bytes_per_second[i],
                                                "latency_seconds", point->latency_seconds[i]));
    for (int i = 0; i < STREAM_KERNEL_COUNT; i++)
        stream = with_member(stream, stream_kernel_names[i], json_real(point->stream_bytes_per_second[i]));
    return json_pack("{s:i, s:o, s:o}", "threads", point->threads, "levels", levels,
                     "stream_bytes_per_second", stream);
}

static json_t *size_point_to_json(const struct size_point *point)
{
    return json_pack("{s:I, s:f, s:f, s:f}", "working_set_bytes", (json_int_t)point->working_set_bytes,
                     "thread_bytes_per_second", point->thread_bytes_per_second, "total_bytes_per_second",
                     point->total_bytes_per_second, "latency_seconds", point->latency_seconds);
}

static json_t *stencil_to_json(const struct stencil_baseline *stencil)
{
    return json_pack("{s:I, s:I, s:i, s:f, s:f}", "rows", (json_int_t)stencil->rows, "nnz",
                     (json_int_t)stencil->nnz, "threads", stencil->threads, "multiply_flops_per_second",
                     stencil->multiply_flops_per_second, "solver_flops_per_second",
                     stencil->solver_flops_per_second);
}

json_t *curves_to_json(const struct curves *curves, const struct machine *machine, const char *absence)
{
    if (curves->team_count == 0)
        return json_pack("{s:s, s:s, s:[], s:[]}", "basis", basis_names[BASIS_ABSENT], "reason", absence,
                         "by_threads", "by_working_set");
    json_t *teams = json_array(), *sizes = json_array();
    for (int i = 0; i < curves->team_count; i++)
        teams = with_element(teams, team_point_to_json(&curves->by_threads[i], machine));
    for (int i = 0; i < curves->size_count; i++)
        sizes = with_element(sizes, size_point_to_json(&curves->by_working_set[i]));
    return json_pack("{s:s, s:o, s:o, s:o}", "basis", basis_names[BASIS_MEASURED], "by_threads", teams,
                     "by_working_set", sizes, "stencil", stencil_to_json(&curves->stencil));
}

static void fields_positive(struct fields *fields, const char *name, double *result)
{
    fields_number(fields, name, DBL_MIN, DBL_MAX, result);
}

static bool team_point_from_json(const json_t *json, int level_count, struct team_point *point,
                                 struct error *error)
{
    struct fields fields = fields_open(json, "a point of \"by_threads\"", error);
    fields_int(&fields, "threads", 1, INT_MAX, &point->threads);
    for (int i = 0; i < level_count && !fields.failed; i++) {
        fields = fields_open(json_array_get(json_object_get(json, "levels"), i),
                             "each of a point's \"levels\"", error);
        fields_positive(&fields, "bytes_per_second", &point->bytes_per_second[i]);
        fields_positive(&fields, "latency_seconds", &point->latency_seconds[i]);
    }
    if (fields.failed)
        return false;
    fields =
        fields_open(json_object_get(json, "stream_bytes_per_second"), "\"stream_bytes_per_second\"", error);
    for (int i = 0; i < STREAM_KERNEL_COUNT; i++)
        fields_positive(&fields, stream_kernel_names[i], &point->stream_bytes_per_second[i]);
    return !fields.failed;
}

static bool size_point_from_json(const json_t *json, struct size_point *point, struct error *error)
{
    struct fields fields = fields_open(json, "a point of \"by_working_set\"", error);
    fields_int64(&fields, "working_set_bytes", 1, INT64_MAX, &point->working_set_bytes);
    fields_positive(&fields, "thread_bytes_per_second", &point->thread_bytes_per_second);
    fields_positive(&fields, "total_bytes_per_second", &point->total_bytes_per_second);
    fields_positive(&fields, "latency_seconds", &point->latency_seconds);
    return !fields.failed;
}

static bool stencil_from_json(const json_t *json, struct stencil_baseline *stencil, struct error *error)
{
    struct fields fields = fields_open(json, "\"stencil\"", error);
    fields_int64(&fields, "rows", 1, INT64_MAX, &stencil->rows);
    fields_int64(&fields, "nnz", 1, INT64_MAX, &stencil->nnz);
    fields_int(&fields, "threads", 1, INT_MAX, &stencil->threads);
    fields_positive(&fields, "multiply_flops_per_second", &stencil->multiply_flops_per_second);
    fields_positive(&fields, "solver_flops_per_second", &stencil->solver_flops_per_second);
    return !fields.failed;
}

bool curves_from_json(const json_t *json, const struct machine *machine, struct curves *curves,
                      struct error *error)
{
    *curves = (struct curves){0};
    const json_t *teams = json_object_get(json, "by_threads"),
                 *sizes = json_object_get(json, "by_working_set");
    if (json_array_size(teams) == 0)
        return true;
    if (json_array_size(teams) > TEAM_POINTS_MAX || json_array_size(sizes) > SIZE_POINTS_MAX)
        return FAIL(error, ERROR_INVALID,
                    "\"curves\" can have at most %d points by threads and %d by working set", TEAM_POINTS_MAX,
                    SIZE_POINTS_MAX);
    curves->team_count = (int)json_array_size(teams);
    curves->size_count = (int)json_array_size(sizes);
    for (int i = 0; i < curves->team_count; i++)
        if (!team_point_from_json(json_array_get(teams, i), machine->level_count, &curves->by_threads[i],
                                  error))
            return false;
    for (int i = 0; i < curves->size_count; i++)
        if (!size_point_from_json(json_array_get(sizes, i), &curves->by_working_set[i], error))
            return false;
    return stencil_from_json(json_object_get(json, "stencil"), &curves->stencil, error);
}
