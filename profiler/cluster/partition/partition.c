#include "profiler/cluster/partition/partition.h"

#include "profiler/cluster/partition/steps.h"
#include "profiler/core/measure/timing.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const partition_objective_names[PARTITION_OBJECTIVES + 1] = {"cut", "volume", "connectivity",
                                                                         "cut-net", "blocks"};

static const struct partitioner no_partitioner = {.name = "none"};

static const struct partitioner *const partitioners[PARTITION_OBJECTIVES] = {
    &metis_partitioner, &metis_partitioner, &zoltan_partitioner, &zoltan_partitioner, &no_partitioner};

const char *partition_tool(enum partition_objective objective)
{
    return partitioners[objective]->name;
}

bool partition_is_installed(enum partition_objective objective, struct error *error)
{
    return !partitioners[objective]->is_installed || partitioners[objective]->is_installed(error);
}

bool partition_applies(enum partition_objective objective, const struct csr *a, struct error *error)
{
    if (a->rows >= INT32_MAX || a->cols >= INT32_MAX)
        return FAIL(error, ERROR_NOT_APPLICABLE, "partitioning takes fewer than %d rows and columns",
                    INT32_MAX);
    if (partitioners[objective] == &metis_partitioner && a->rows != a->cols)
        return FAIL(error, ERROR_NOT_APPLICABLE,
                    "the objective %s needs a square matrix, and this is %" PRId64 " x %" PRId64
                    "; connectivity, cut-net and blocks take any shape",
                    partition_objective_names[objective], a->rows, a->cols);
    return partition_is_installed(objective, error);
}

void partition_evenly(int32_t *part_of, int64_t count, int parts)
{
    for (int part = 0; part < parts; part++)
        for (int64_t left = count / parts + (part < count % parts); left > 0; left--)
            *part_of++ = part;
}

static void add_row(struct part *part, int64_t entries, int sign)
{
    part->rows += sign;
    part->entries += sign * entries;
}

/* Both tools leave parts empty when rows are few or uneven. Each gets a row, if it can from a part with more
 * than `donor_entries`. */
static void fill_empty_parts(struct partition *partition, const struct csr *a, int64_t donor_entries)
{
    struct part *parts = partition->parts;
    int empty = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        while (parts[empty].rows > 0)
            if (++empty == partition->request.parts)
                return;
        struct part *donor = &parts[partition->part_of_row[row]];
        if (donor->rows > 1 && donor->entries > donor_entries) {
            add_row(donor, csr_length(a, row), -1);
            add_row(&parts[empty], csr_length(a, row), 1);
            partition->part_of_row[row] = empty;
        }
    }
}

static bool split(struct partition *partition, const struct csr *a, struct arena *scratch,
                  struct error *error)
{
    const struct partition_request *request = &partition->request;
    const struct partitioner *partitioner = partitioners[request->objective];
    if (!partitioner->split || request->parts == 1 || request->parts == a->rows || a->nnz == 0)
        partition_evenly(partition->part_of_row, a->rows, request->parts);
    else if (!partitioner->split(a, request, partition->part_of_row, scratch, error))
        return false;
    for (int64_t row = 0; row < a->rows; row++) {
        int32_t part = partition->part_of_row[row];
        if (part < 0 || part >= request->parts)
            return FAIL(error, ERROR_SYSTEM, "%s gave row %" PRId64 " no part", partitioner->name, row);
        add_row(&partition->parts[part], csr_length(a, row), 1);
    }
    fill_empty_parts(partition, a, a->nnz / request->parts);
    fill_empty_parts(partition, a, -1);
    return true;
}

static bool check_tolerance(double tolerance, struct error *error)
{
    return (tolerance >= PARTITION_TOLERANCE_MIN && tolerance <= 1) ||
           FAIL(error, ERROR_INVALID, "the tolerance must be a number from %g to 1, such as %g",
                PARTITION_TOLERANCE_MIN, PARTITION_TOLERANCE_DEFAULT);
}

static bool check_request(const struct partition_request *request, const struct csr *a, struct error *error)
{
    if (request->parts < 1 || request->parts > PARTITION_PARTS_MAX)
        return FAIL(error, ERROR_INVALID, "parts must be from 1 to %d", PARTITION_PARTS_MAX);
    if (request->parts > a->rows)
        return FAIL(error, ERROR_INVALID, "there cannot be more parts (%d) than rows (%" PRId64 ")",
                    request->parts, a->rows);
    return check_tolerance(request->tolerance, error) && partition_applies(request->objective, a, error);
}

static bool allocate(struct partition *partition, int64_t rows, struct error *error)
{
    partition->part_of_row = arena_alloc(&partition->arena, rows, sizeof *partition->part_of_row);
    partition->parts = arena_alloc(&partition->arena, partition->request.parts, sizeof *partition->parts);
    return (partition->part_of_row && partition->parts) || partition_lacks_memory(error);
}

bool partition_create(struct partition *partition, const struct csr *a,
                      const struct partition_request *request, struct error *error)
{
    *partition = (struct partition){.request = *request};
    if (request->tolerance == 0)
        partition->request.tolerance = PARTITION_TOLERANCE_DEFAULT;
    if (!check_request(&partition->request, a, error) || !allocate(partition, a->rows, error))
        return false;
    struct arena scratch = {0};
    double start = clock_seconds();
    bool ok = split(partition, a, &scratch, error);
    partition->seconds = clock_seconds() - start;
    arena_release(&scratch);
    ok = ok && partition_count_exchange(partition, a, &scratch, error);
    arena_release(&scratch);
    return ok;
}

bool partition_merge(struct partition *merged, const struct partition *fine, int parts, const struct csr *a,
                     struct error *error)
{
    int run = fine->request.parts / parts;
    *merged = (struct partition){.request = fine->request};
    merged->request.parts = parts;
    if (!allocate(merged, a->rows, error))
        return false;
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

void partition_free(struct partition *partition)
{
    free(partition->messages);
    arena_release(&partition->arena);
    *partition = (struct partition){0};
}
