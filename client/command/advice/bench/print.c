/* The outcome of a benchmark as a table, CSV or JSON. */
#include "client/command/advice/bench/bench.h"
#include "client/command/cli/table.h"
#include "profiler/json/fields.h"
#include "profiler/json/request.h"

#include <inttypes.h>
#include <unistd.h>

static double speedup_of(const struct bench_outcome *outcome, const struct bench_result *result)
{
    return outcome->baseline.seconds / result->timing.seconds;
}

static void fill_result(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct bench_outcome *outcome = context;
    const struct bench_result *result = &outcome->results[row];
    bool predicted = result->predicted_speedup > 0;
    cells[0] = spell_kernel(&result->timing.variant);
    cells[1] = spell_count(result->timing.threads);
    cells[2] = spell_seconds(result->timing.seconds);
    cells[3] = spell_speedup(speedup_of(outcome, result));
    cells[4] = predicted ? spell_speedup(result->predicted_speedup) : phrase("-");
    cells[5] = phrase("%s", predicted ? source_names[result->source] : "-");
    cells[6] = spell_seconds(result->timing.setup_seconds);
    cells[7] = spell_bytes(result->timing.extra_bytes);
    cells[8] = result->ordering == REORDER_NONE ? phrase("none")
                                                : phrase("%s (%s)", reorder_method_names[result->ordering],
                                                         spell_seconds(result->ordering_seconds).text);
}

void bench_write_table(FILE *stream, const struct bench_outcome *outcome, bool with_path)
{
    bool reordered = false;
    for (int i = 0; i < outcome->count; i++)
        reordered |= outcome->results[i].ordering != REORDER_NONE;
    const struct table_column columns[] = {
        {"Kernel", false}, {"Threads", true},   {"Multiply", true},
        {"Speedup", true}, {"Predicted", true}, {"Source", false},
        {"Set-up", true},  {"Memory", true},    {reordered ? "Ordering" : NULL, false},
        {NULL, false}};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", outcome->path);
    if (with_path)
        write_fact(stream, "File", "%s", make_printable(path));
    write_fact(stream, "Matrix", "%s", spell_shape(&outcome->shape).text);
    write_fact(stream, "Baseline", "%s on %d thread%s%s\n", spell_kernel(&outcome->baseline.variant).text,
               outcome->baseline.threads, plural(outcome->baseline.threads),
               reordered ? ", in the file's own order" : "");
    table_write(stream, columns, outcome->count, fill_result, outcome);
}

const char bench_csv_header[] = "file,rows,cols,nnz,ordering,ordering_seconds,kernel,threads,seconds,speedup,"
                                "setup_seconds,extra_bytes,predicted_speedup,source,error";

static void write_field(FILE *stream, const char *text)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", text);
    write_csv_text(stream, isatty(fileno(stream)) ? make_printable(copy) : text);
}

static void write_csv_failure(FILE *stream, const struct bench_outcome *outcome)
{
    write_field(stream, outcome->path);
    for (const char *c = bench_csv_header; *c; c++)
        if (*c == ',')
            fputc(',', stream);
    write_field(stream, outcome->failure);
    fputc('\n', stream);
}

static void write_csv_result(FILE *stream, const struct bench_outcome *outcome,
                             const struct bench_result *result)
{
    const struct csr *a = &outcome->shape;
    const struct timing *timing = &result->timing;
    write_field(stream, outcome->path);
    fprintf(stream, ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%s,%.6g,%s,%d,%.6g,%.6g,%.6g,%" PRId64 ",", a->rows,
            a->cols, a->nnz, reorder_method_names[result->ordering], result->ordering_seconds,
            spell_kernel(&timing->variant).text, timing->threads, timing->seconds,
            speedup_of(outcome, result), timing->setup_seconds, timing->extra_bytes);
    if (result->predicted_speedup > 0)
        fprintf(stream, "%.6g,%s,\n", result->predicted_speedup, source_names[result->source]);
    else
        fputs(",,\n", stream);
}

void bench_write_csv(FILE *stream, const struct bench_outcome *outcome)
{
    if (outcome->failure)
        write_csv_failure(stream, outcome);
    for (int i = 0; !outcome->failure && i < outcome->count; i++)
        write_csv_result(stream, outcome, &outcome->results[i]);
}

json_t *bench_to_json(const struct bench_outcome *outcome)
{
    json_t *json = with_member(json_object(), "file", text_to_json(outcome->path));
    if (outcome->failure)
        return with_member(json, "error", text_to_json(outcome->failure));
    json = with_csr_outline(json, &outcome->shape);
    json = with_member(json, "baseline", json_string(spell_kernel(&outcome->baseline.variant).text));
    json = with_member(json, "baseline_seconds", number_to_json(outcome->baseline.seconds));
    json = with_member(json, "used_daemon", json_boolean(outcome->used_daemon));
    json = with_member(json, "reported", json_boolean(outcome->reported));
    json = with_member(json, "disturbed", json_boolean(outcome->disturbed));
    json = with_member(json, "busy", json_boolean(outcome->busy));
    return with_member(json, "results",
                       bench_results_to_json(outcome->results, outcome->count, &outcome->baseline));
}
