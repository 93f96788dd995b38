#include "client/command/advice/explain/print.h"

#include "client/command/cli/table.h"

static struct phrase spell_rate(int one_line_in)
{
    return one_line_in == 1 ? phrase("every line") : phrase("one line in %s", spell_count(one_line_in).text);
}

/* Only the arrays that the kernel has get a row. */
struct rows {
    const struct trace *trace;
    int count;
    enum array_role roles[ARRAY_ROLE_COUNT];
};

static const struct table_column reuse_columns[] = {{"own reuse", false},
                                                    {"< 32 KiB", true},
                                                    {"< 256 KiB", true},
                                                    {"< 2 MiB", true},
                                                    {"< 16 MiB", true},
                                                    {"beyond", true},
                                                    {0}};

static void fill_reuse(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct rows *rows = context;
    const struct trace *trace = rows->trace;
    const struct trace_array *array = &trace->arrays[rows->roles[row]];
    cells[0] = phrase("%s", trace_array_names[rows->roles[row]]);
    for (int size = 0, bin = 0; size <= MISS_SIZES; size++) {
        double below_bytes = size < MISS_SIZES ? miss_cache_bytes(size) : INFINITY, count = 0;
        while (bin < trace->bin_count && (double)trace_bin_bytes(trace, bin) <= below_bytes)
            count += (double)array->own_reuse[bin++];
        cells[1 + size] = phrase("%.1f%%", 100 * count / (double)(array->loads + array->stores));
    }
}

enum { FIRST_MISS_COLUMN = 3 };

static void fill_array(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct rows *rows = context;
    enum array_role role = rows->roles[row];
    const struct trace_array *array = &rows->trace->arrays[role];
    cells[0] = phrase("%s", trace_array_names[role]);
    cells[1] = spell_bytes(array->bytes);
    cells[2] = spell_count(array->loads + array->stores);
    for (int level = 0; level < rows->trace->level_count; level++)
        cells[FIRST_MISS_COLUMN + level] = spell_count(rows->trace->levels[level].array_misses[role]);
}

static struct phrase spell_partition(const struct trace *trace, const struct trace_level *level)
{
    if (level->unsplit_reason)
        return phrase("%s", level->unsplit_reason);
    if (level->saved_misses == 0)
        return phrase("none saves misses");
    return phrase("%d of %d ways for %s saves %.1f%%", level->best_x_ways, level->cache.ways,
                  trace_array_names[trace->isolated],
                  100 * (double)level->saved_misses / (double)level->misses);
}

static void fill_level(const void *trace, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct trace_level *level = &((const struct trace *)trace)->levels[row];
    cells[0] = phrase("L%d", row + 1);
    cells[1] = spell_bytes(level->cache.bytes);
    cells[2] = spell_count(level->cache.threads);
    cells[3] = spell_count(level->misses);
    cells[4] = spell_partition(trace, level);
}

static void fill_sharing(const void *context, int kind, struct phrase cells[TABLE_COLUMNS_MAX])
{
    static const char *const labels[SHARING_KIND_COUNT] = {"x, only read", "true sharing", "false sharing",
                                                           "x, if it was the last y"};
    const struct trace_sharing *sharing = context;
    cells[0] = phrase("%s", labels[kind]);
    cells[1] = kind == SHARING_SOLVER && !sharing->has_solver ? phrase(NO_SOLVER_REASON)
                                                              : spell_count(sharing->lines[kind]);
}

void trace_print(const struct trace *trace)
{
    struct rows rows = {.trace = trace};
    for (enum array_role role = 0; role < ARRAY_ROLE_COUNT; role++)
        if (trace->arrays[role].bytes > 0)
            rows.roles[rows.count++] = role;
    struct table_column arrays[FIRST_MISS_COLUMN + TRACE_LEVELS_MAX + 1] = {
        {"array", false},    {"size", true},      {"accesses", true}, {"L1 misses", true},
        {"L2 misses", true}, {"L3 misses", true}, {"L4 misses", true}};
    arrays[FIRST_MISS_COLUMN + trace->level_count].title = NULL;
    const struct table_column caches[] = {{"cache", false}, {"size", true},        {"threads", true},
                                          {"misses", true}, {"best split", false}, {0}};
    const struct table_column lines[] = {{"shared between threads", false}, {"lines", true}, {0}};

    printf("One multiply by %s, simulated on %s:\n", trace->kernel, spell_rate(trace->one_line_in).text);
    table_print(arrays, rows.count, fill_array, &rows);
    putchar('\n');
    table_print(reuse_columns, rows.count, fill_reuse, &rows);
    putchar('\n');
    table_print(caches, trace->level_count, fill_level, trace);
    if (trace->threads == 1)
        return;
    printf("\nSharing, simulated on %s:\n", spell_rate(trace->sharing.one_line_in).text);
    table_print(lines, SHARING_KIND_COUNT, fill_sharing, &trace->sharing);
}
