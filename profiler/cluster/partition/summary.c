#include "profiler/cluster/partition/summary.h"

#include "kernels/base/numbers.h"
#include "profiler/cluster/partition/steps.h"
#include "profiler/json/fields.h"

static bool count_cut(const struct partition *partition, const struct csr *a, int64_t *cut,
                      struct error *error)
{
    struct arena scratch = {0};
    struct graph graph;
    bool ok = graph_build_simple(&graph, a, 1, &scratch) || partition_lacks_memory(error);
    int64_t ends = 0;
    for (int32_t row = 0; ok && row < graph.vertices; row++)
        for (uint32_t i = 0; i < graph.degree[row]; i++)
            ends += partition->part_of_row[row] != partition->part_of_row[graph_neighbours(&graph, row)[i]];
    arena_release(&scratch);
    *cut = ends / 2;
    return ok;
}

bool partition_summarize(struct partition_summary *summary, const struct partition *partition,
                         const struct csr *a, struct error *error)
{
    *summary = (struct partition_summary){.request = partition->request,
                                          .rows = a->rows,
                                          .cols = a->cols,
                                          .nnz = a->nnz,
                                          .cut = -1,
                                          .cut_nets = partition->cut_nets,
                                          .messages = partition->message_count,
                                          .seconds = partition->seconds};
    int parts = partition->request.parts;
    int64_t most_entries = 0, neighbours = 0;
    for (const struct part *part = partition->parts; part < partition->parts + parts; part++) {
        summary->volume += part->sent;
        summary->max_volume = max64(summary->max_volume, part->sent + part->received);
        summary->max_neighbours = max64(summary->max_neighbours, part->neighbours);
        most_entries = max64(most_entries, part->entries);
        neighbours += part->neighbours;
    }
    summary->mean_neighbours = (double)neighbours / parts;
    summary->imbalance = a->nnz ? (double)most_entries * parts / (double)a->nnz - 1 : 0;
    return a->rows != a->cols || count_cut(partition, a, &summary->cut, error);
}

json_t *partition_summary_to_json(const struct partition_summary *summary)
{
    const struct partition_request *request = &summary->request;
    json_t *json =
        json_pack("{s:I, s:I, s:I, s:i, s:s, s:s, s:f, s:i}", "rows", (json_int_t)summary->rows, "cols",
                  (json_int_t)summary->cols, "nnz", (json_int_t)summary->nnz, "parts", request->parts,
                  "objective", partition_objective_names[request->objective], "tool",
                  partition_tool(request->objective), "tolerance", request->tolerance, "seed", request->seed);
    json = with_member(json, "cut", summary->cut < 0 ? json_null() : json_integer(summary->cut));
    json = with_member(json, "cut_nets", json_integer(summary->cut_nets));
    json = with_member(json, "volume", json_integer(summary->volume));
    json = with_member(json, "max_volume", json_integer(summary->max_volume));
    json = with_member(json, "messages", json_integer(summary->messages));
    json = with_member(json, "max_neighbours", json_integer(summary->max_neighbours));
    json = with_member(json, "mean_neighbours", json_real(summary->mean_neighbours));
    json = with_member(json, "imbalance", json_real(summary->imbalance));
    return with_member(json, "seconds", json_real(summary->seconds));
}

bool partition_summary_from_json(struct partition_summary *summary, const json_t *json, struct error *error)
{
    *summary = (struct partition_summary){.cut = -1};
    struct partition_request *request = &summary->request;
    struct fields fields = fields_open(json, "a partition's summary", error);
    int objective = 0;
    fields_int64(&fields, "rows", 1, INT32_MAX, &summary->rows);
    fields_int64(&fields, "cols", 0, INT32_MAX, &summary->cols);
    fields_int64(&fields, "nnz", 0, summary->rows * summary->cols, &summary->nnz);
    fields_int(&fields, "parts", 1, (int)min64(summary->rows, PARTITION_PARTS_MAX), &request->parts);
    fields_choice(&fields, "objective", partition_objective_names, PARTITION_OBJECTIVES, &objective);
    request->objective = objective;
    fields_number(&fields, "tolerance", PARTITION_TOLERANCE_MIN, 1, &request->tolerance);
    fields_int(&fields, "seed", 0, PARTITION_SEED_MAX, &request->seed);
    if (summary->rows == summary->cols)
        fields_int64(&fields, "cut", 0, summary->nnz, &summary->cut);
    fields_int64(&fields, "volume", 0, summary->nnz, &summary->volume);
    fields_int64(&fields, "cut_nets", 0, summary->volume, &summary->cut_nets);
    fields_int64(&fields, "max_volume", 0, summary->volume, &summary->max_volume);
    fields_int64(&fields, "messages", 0, summary->volume, &summary->messages);
    fields_int64(&fields, "max_neighbours", 0, request->parts - 1, &summary->max_neighbours);
    fields_number(&fields, "mean_neighbours", 0, (double)summary->max_neighbours, &summary->mean_neighbours);
    fields_number(&fields, "imbalance", 0, request->parts, &summary->imbalance);
    fields_number(&fields, "seconds", 0, 1e9, &summary->seconds);
    return !fields.failed;
}

json_t *partition_parts_to_json(const struct partition *partition)
{
    json_t *json = json_array();
    for (const struct part *part = partition->parts; part < partition->parts + partition->request.parts;
         part++)
        json = with_element(json,
                            json_pack("{s:I, s:I, s:I, s:I, s:i}", "rows", (json_int_t)part->rows, "nnz",
                                      (json_int_t)part->entries, "sent", (json_int_t)part->sent, "received",
                                      (json_int_t)part->received, "neighbours", part->neighbours));
    return json;
}

void partition_write(FILE *stream, const struct partition *partition, int64_t rows)
{
    for (int64_t row = 0; row < rows && !ferror(stream); row++)
        fprintf(stream, "%d\n", partition->part_of_row[row]);
}
