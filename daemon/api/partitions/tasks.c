#include "daemon/api/partitions/tasks.h"

#include "daemon/workers/matrix_task.h"
#include "profiler/cluster/partition/reader.h"

#include <stdlib.h>
#include <zlib.h>

bool partition_request_from_query(struct partition_request *request, const json_t *query, struct error *error)
{
    *request = (struct partition_request){.tolerance = PARTITION_TOLERANCE_DEFAULT};
    if (!json_object_get(query, "parts"))
        return FAIL(error, ERROR_INVALID, "this route needs the number of parts, as in ?parts=8");
    struct fields fields = fields_open(query, "the query", error);
    fields.optional = true;
    int objective = PARTITION_CUT;
    const char *tolerance = NULL;
    fields_int(&fields, "parts", 1, PARTITION_PARTS_MAX, &request->parts);
    fields_choice(&fields, "objective", partition_objective_names, PARTITION_OBJECTIVES, &objective);
    fields_int(&fields, "seed", 0, PARTITION_SEED_MAX, &request->seed);
    fields_bool(&fields, "quick", &request->quick);
    fields_string(&fields, "tolerance", &tolerance);
    request->objective = objective;
    char *end = "";
    if (tolerance)
        request->tolerance = strtod(tolerance, &end);
    return !fields.failed && partition_check_tolerance(*end ? 0 : request->tolerance, error);
}

/* Gives the part of the next row, or -1 with the error. */
typedef int part_source(void *context, int64_t row, struct error *error);

static json_t *pack(const struct partition_summary *summary, part_source *next, void *context,
                    struct error *error)
{
    gzFile output = gzdopen(TASK_OUTPUT, "wb");
    int64_t file_bytes = 0;
    int part = 0, bytes = output != NULL;
    for (int64_t row = 0; bytes > 0 && row < summary->rows && (part = next(context, row, error)) >= 0; row++)
        file_bytes += bytes = gzprintf(output, "%d\n", part);
    if (gzclose(output) != Z_OK || bytes <= 0) {
        error_set(error, ERROR_SYSTEM, "cannot write the part numbers: %m");
        return NULL;
    }
    return part < 0 ? NULL
                    : with_member(partition_summary_to_json(summary), "file_bytes", json_integer(file_bytes));
}

static int look_up_part(void *context, int64_t row, struct error *error)
{
    (void)error;
    return ((const struct partition *)context)->part_of_row[row];
}

static json_t *partition_upload(struct task *task, const struct csr *a, struct error *error)
{
    struct partition_request request;
    if (!partition_request_from_query(&request, task->arguments.object, error))
        return NULL;
    struct partition partition;
    struct partition_summary summary;
    json_t *record = partition_create(&partition, a, &request, error) &&
                             partition_summarize(&summary, &partition, a, error)
                         ? pack(&summary, look_up_part, &partition, error)
                         : NULL;
    partition_free(&partition);
    return record;
}

json_t *task_partition(struct task *task, struct error *error)
{
    return task_analyse_upload(task, partition_upload, error);
}

static int read_part(void *reader, int64_t row, struct error *error)
{
    return partition_reader_next(reader, row, error);
}

json_t *task_check_partition(struct task *task, struct error *error)
{
    (void)task;
    task_give_way();
    struct partition_reader reader;
    return partition_reader_open(&reader, stdin, error) ? pack(&reader.summary, read_part, &reader, error)
                                                        : NULL;
}
