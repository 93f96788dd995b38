#include "daemon/api/partitions/tasks.h"

#include "daemon/workers/matrix_task.h"
#include "profiler/cluster/partition/summary.h"
#include "profiler/questions/partition.h"

#include <zlib.h>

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

static json_t *pack_findings(json_t *answer, const void *findings, struct error *error)
{
    json_decref(answer);
    const struct partition_findings *found = findings;
    return pack(&found->summary, look_up_part, (void *)&found->partition, error);
}

json_t *task_partition(struct task *task, struct error *error)
{
    return task_answer(task, &partition_question, pack_findings, error);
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
