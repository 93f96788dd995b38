#include "profiler/cluster/partition/partition.h"

#include "profiler/cluster/partition/steps.h"

bool partition_merge(struct partition *merged, const struct partition *fine, int parts, const struct csr *a,
                     struct error *error)
{
    int run = fine->request.parts / parts;
    *merged = (struct partition){.request = fine->request};
    merged->request.parts = parts;
    merged->part_of_row = arena_alloc(&merged->arena, a->rows, sizeof *merged->part_of_row);
    merged->parts = arena_alloc(&merged->arena, parts, sizeof *merged->parts);
    if (!merged->part_of_row || !merged->parts)
        return partition_lacks_memory(error);
    for (int64_t row = 0; row < a->rows; row++)
        merged->part_of_row[row] = fine->part_of_row[row] / run;
    for (int part = 0; part < fine->request.parts; part++) {
        merged->parts[part / run].rows += fine->parts[part].rows;
        merged->parts[part / run].entries += fine->parts[part].entries;
    }
    struct arena scratch = {0};
    bool counted = partition_count_exchange(merged, a, &scratch, error);
    arena_release(&scratch);
    return counted;
}
