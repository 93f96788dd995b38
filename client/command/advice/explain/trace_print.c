#include "client/command/advice/explain/trace_print.h"

#include "client/command/cli/table.h"
#include "kernels/base/numbers.h"
#include "profiler/explain/trace/trace.h"

static int64_t count_in(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

static int64_t count_at(const json_t *list, size_t index)
{
    return json_integer_value(json_array_get(list, index));
}

static struct phrase text_in(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    struct phrase copy = phrase("%s", text ? text : "");
    make_printable(copy.text);
    return copy;
}

static struct phrase spell_rate(const json_t *object)
{
    int64_t rate = count_in(object, "one_line_in");
    return rate == 1 ? phrase("every line") : phrase("one line in %s", spell_count(rate).text);
}

static const struct table_column reuse_columns[] = {{"own reuse", false},
                                                    {"< 32 KiB", true},
                                                    {"< 256 KiB", true},
                                                    {"< 2 MiB", true},
                                                    {"< 16 MiB", true},
                                                    {"beyond", true},
                                                    {0}};

static void fill_reuse(const void *trace, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const json_t *array = json_array_get(json_object_get(trace, "arrays"), row);
    const json_t *bins = json_object_get(array, "own_reuse");
    double accesses = (double)(count_in(array, "loads") + count_in(array, "stores"));
    cells[0] = text_in(array, "name");
    size_t bin = 0;
    for (int size = 0; size <= MISS_SIZES; size++) {
        int64_t count = 0;
        for (; bin < json_array_size(bins); count += count_at(bins, bin++))
            if (size < MISS_SIZES &&
                (double)count_at(json_object_get(trace, "reuse_below_bytes"), bin) > miss_cache_bytes(size))
                break;
        cells[1 + size] = phrase("%.1f%%", 100 * (double)count / accesses);
    }
}

enum { FIRST_MISS_COLUMN = 3 };

static void fill_array(const void *trace, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const json_t *array = json_array_get(json_object_get(trace, "arrays"), row);
    cells[0] = text_in(array, "name");
    cells[1] = spell_bytes(count_in(array, "bytes"));
    cells[2] = spell_count(count_in(array, "loads") + count_in(array, "stores"));
    for (int level = 0; level < TRACE_LEVELS_MAX; level++)
        cells[FIRST_MISS_COLUMN + level] = spell_count(count_at(json_object_get(array, "misses"), level));
}

static struct phrase spell_partition(const json_t *level)
{
    const json_t *partition = json_object_get(level, "partition");
    int64_t saved = count_in(partition, "saved_misses");
    if (json_object_get(partition, "reason"))
        return text_in(partition, "reason");
    if (saved == 0)
        return phrase("none saves misses");
    return phrase("%d of %d ways for %s saves %.1f%%", (int)count_in(partition, "best_x_ways"),
                  (int)count_in(level, "ways"), text_in(partition, "array").text,
                  100 * (double)saved / (double)count_in(level, "misses"));
}

static void fill_level(const void *levels, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const json_t *level = json_array_get(levels, row);
    cells[0] = phrase("L%d", row + 1);
    cells[1] = spell_bytes(count_in(level, "bytes"));
    cells[2] = spell_count(count_in(level, "threads"));
    cells[3] = spell_count(count_in(level, "misses"));
    cells[4] = spell_partition(level);
}

static void fill_sharing(const void *sharing, int kind, struct phrase cells[TABLE_COLUMNS_MAX])
{
    static const char *const labels[SHARING_KIND_COUNT] = {"x, only read", "true sharing", "false sharing",
                                                           "x, if it was the last y"};
    const json_t *shared = json_object_get(sharing, trace_sharing_names[kind]);
    cells[0] = phrase("%s", labels[kind]);
    cells[1] = json_object_get(shared, "reason") ? text_in(shared, "reason")
                                                 : spell_count(count_in(shared, "lines"));
}

void trace_print(FILE *stream, const json_t *trace)
{
    const json_t *levels = json_object_get(trace, "levels");
    const json_t *sharing = json_object_get(trace, "sharing");
    int array_count = (int)json_array_size(json_object_get(trace, "arrays"));
    int level_count = (int)min64((int64_t)json_array_size(levels), TRACE_LEVELS_MAX);
    struct table_column arrays[FIRST_MISS_COLUMN + TRACE_LEVELS_MAX + 1] = {
        {"array", false},    {"size", true},      {"accesses", true}, {"L1 misses", true},
        {"L2 misses", true}, {"L3 misses", true}, {"L4 misses", true}};
    arrays[FIRST_MISS_COLUMN + level_count].title = NULL;
    const struct table_column caches[] = {{"cache", false}, {"size", true},        {"threads", true},
                                          {"misses", true}, {"best split", false}, {0}};
    const struct table_column lines[] = {{"shared between threads", false}, {"lines", true}, {0}};

    fprintf(stream, "One multiply by %s, simulated on %s:\n", text_in(trace, "kernel").text,
            spell_rate(trace).text);
    table_write(stream, arrays, array_count, fill_array, trace);
    fputc('\n', stream);
    table_write(stream, reuse_columns, array_count, fill_reuse, trace);
    fputc('\n', stream);
    table_write(stream, caches, level_count, fill_level, levels);
    if (count_in(trace, "threads") == 1)
        return;
    fprintf(stream, "\nSharing, simulated on %s:\n", spell_rate(sharing).text);
    table_write(stream, lines, SHARING_KIND_COUNT, fill_sharing, sharing);
}
