#include "profiler/explain/trace/trace.h"
#include "profiler/json/fields.h"
#include "profiler/machine/twin/quantity.h"

const char *const trace_array_names[ARRAY_ROLE_COUNT] = {
    [ARRAY_VALUES] = "values",
    [ARRAY_VALUE_TABLE] = "value_table",
    [ARRAY_COLUMN_INDICES] = "column_indices",
    [ARRAY_ROW_POINTERS] = "row_pointers",
    [ARRAY_ROW_INDICES] = "row_indices",
    [ARRAY_MASKS] = "masks",
    [ARRAY_PERMUTATION] = "permutation",
    [ARRAY_X] = "x",
    [ARRAY_Y] = "y",
    [ARRAY_STAGED_X] = "staged_x",
    [ARRAY_STAGED_Y] = "staged_y",
    [ARRAY_WORKSPACE] = "workspace",
};

static const char *const sharing_names[SHARING_KIND_COUNT] = {"read_sharing", "true_sharing", "false_sharing",
                                                              "solver_sharing"};

static json_t *counts_to_json(const int64_t counts[], int length)
{
    json_t *list = json_array();
    for (int i = 0; i < length; i++)
        list = with_element(list, json_integer(counts[i]));
    return list;
}

static json_t *count_or_null(int64_t count)
{
    return count ? json_integer(count) : json_null();
}

static json_t *array_to_json(const struct trace *trace, enum array_role role)
{
    const struct trace_array *array = &trace->arrays[role];
    int64_t misses[TRACE_LEVELS_MAX];
    for (int level = 0; level < trace->level_count; level++)
        misses[level] = trace->levels[level].array_misses[role];
    return json_pack("{s:s, s:I, s:I, s:I, s:o, s:o, s:o}", "name", trace_array_names[role], "bytes",
                     (json_int_t)array->bytes, "loads", (json_int_t)array->loads, "stores",
                     (json_int_t)array->stores, "own_reuse",
                     counts_to_json(array->own_reuse, trace->bin_count), "interleaved_reuse",
                     counts_to_json(array->interleaved_reuse, trace->bin_count), "misses",
                     counts_to_json(misses, trace->level_count));
}

static json_t *partition_to_json(const struct trace *trace, const struct trace_level *level)
{
    json_t *splits = json_array();
    for (int x_ways = 1; !level->unsplit_reason && x_ways < level->cache.ways; x_ways++)
        splits = with_element(splits, json_pack("{s:i, s:I, s:I}", "x_ways", x_ways, "misses",
                                                (json_int_t)level->split_misses[x_ways], "saved_misses",
                                                (json_int_t)(level->misses - level->split_misses[x_ways])));
    return json_pack("{s:s, s:o, s:o, s:o, s:s*}", "array", trace_array_names[trace->isolated], "splits",
                     splits, "best_x_ways", count_or_null(level->best_x_ways), "saved_misses",
                     level->unsplit_reason ? json_null() : json_integer(level->saved_misses), "reason",
                     level->unsplit_reason);
}

static json_t *level_to_json(const struct trace *trace, int index)
{
    const struct trace_level *level = &trace->levels[index];
    return json_pack("{s:i, s:I, s:i, s:o, s:i, s:I, s:o, s:I, s:o}", "level", index + 1, "bytes",
                     (json_int_t)level->cache.bytes, "line_bytes", level->cache.line_bytes, "ways",
                     count_or_null(level->cache.ways), "threads", level->cache.threads, "misses",
                     (json_int_t)level->misses, "group_misses",
                     counts_to_json(level->group_misses, trace->groups), "coherence_misses",
                     (json_int_t)level->coherence_misses, "partition", partition_to_json(trace, level));
}

static json_t *shared_lines_to_json(const struct trace *trace, enum sharing_kind kind)
{
    if (kind == SHARING_SOLVER && !trace->sharing.has_solver)
        return json_pack("{s:n, s:[], s:s}", "lines", "matrix", "reason", NO_SOLVER_REASON);
    json_t *matrix = json_array();
    for (int group = 0; group < trace->groups; group++)
        matrix = with_element(matrix, counts_to_json(trace->sharing.pairs[kind][group], trace->groups));
    return json_pack("{s:I, s:o}", "lines", (json_int_t)trace->sharing.lines[kind], "matrix", matrix);
}

json_t *trace_to_json(const struct trace *trace)
{
    json_t *limits = json_array();
    for (int bin = 0; bin < trace->bin_count; bin++)
        limits = with_element(limits, json_integer(trace_bin_bytes(trace, bin)));
    json_t *arrays = json_array();
    for (int role = 0; role < ARRAY_ROLE_COUNT; role++)
        if (trace->arrays[role].bytes > 0)
            arrays = with_element(arrays, array_to_json(trace, role));
    json_t *levels = json_array();
    for (int level = 0; level < trace->level_count; level++)
        levels = with_element(levels, level_to_json(trace, level));
    json_t *sharing = json_pack("{s:i}", "one_line_in", trace->sharing.one_line_in);
    for (int kind = 0; kind < SHARING_KIND_COUNT; kind++)
        sharing = with_member(sharing, sharing_names[kind], shared_lines_to_json(trace, kind));
    return json_pack("{s:s, s:s, s:i, s:i, s:i, s:i, s:I, s:I, s:I, s:o, s:o, s:o, s:o}", "basis",
                     basis_names[BASIS_SIMULATED], "kernel", trace->kernel, "threads", trace->threads,
                     "threads_per_group", trace->threads_per_group, "line_bytes", trace->line_bytes,
                     "one_line_in", trace->one_line_in, "bytes", (json_int_t)trace->bytes, "loads",
                     (json_int_t)trace->loads, "stores", (json_int_t)trace->stores, "reuse_below_bytes",
                     limits, "arrays", arrays, "levels", levels, "sharing", sharing);
}
