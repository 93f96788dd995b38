#include "profiler/cluster/exchange/steps.h"

#include "profiler/cluster/partition/partition.h"
#include "profiler/core/cost/request.h"

#include <inttypes.h>
#include <math.h>

/* `found` is the last partition that a partitioner gave, with more parts than this point's. */
static bool predict_point(struct scaling *scaling, struct scaling_point *point, const struct csr *a,
                          const struct twin *twin, struct partition *found, struct error *error)
{
    struct scaling_request *request = &scaling->request;
    struct placement placement;
    struct partition merged = {0};
    bool merges = !request->partition_each && request->objective != PARTITION_BLOCKS &&
                  a->nnz > SCALING_MERGE_ENTRIES && point->ranks > 1 && found->request.parts > 0 &&
                  found->request.parts % point->ranks == 0;
    if (request->progress && a->nnz > SCALING_MERGE_ENTRIES)
        request->progress(point->ranks);
    if (merges)
        point->merged_from = found->request.parts;
    else
        partition_free(found);
    struct partition_request asked = {request->objective, point->ranks, .quick = true};
    point->by_rank = arena_alloc(&scaling->arena, point->ranks, sizeof *point->by_rank);
    bool ok = placement_create(&placement, twin, &request->seating, point->ranks, error) &&
              (point->by_rank || FAIL(error, ERROR_NO_MEMORY, "out of memory for the ranks")) &&
              (merges ? partition_merge(&merged, found, point->ranks, a, error)
                      : partition_create(found, a, &asked, error)) &&
              scaling_forecast(point, a, merges ? &merged : found, &placement, request, error);
    request->seating = placement.seating;
    partition_free(&merged);
    placement_free(&placement);
    return ok;
}

/* Whether a sixteenth of a square matrix's rows, gathered breadth first, borders on fewer rows than it holds,
 * as in a mesh. Where it does not, METIS cannot coarsen the graph and takes minutes. */
static bool has_small_separators(const struct csr *a)
{
    enum { REGION_SHARE = 16 };
    struct arena scratch = {0};
    int64_t region = a->rows / REGION_SHARE + 1, reached = 0, seed = a->rows / 2;
    int64_t *queue = arena_alloc(&scratch, a->rows, sizeof *queue);
    bool *seen = arena_alloc(&scratch, a->rows, sizeof *seen);
    for (int64_t taken = 0; queue && seen && taken < region; taken++) {
        for (; taken == reached; seed = (seed + 1) % a->rows)
            if (!seen[seed])
                seen[queue[reached++] = seed] = true;
        for (int64_t entry = csr_start(a, queue[taken]); entry < csr_start(a, queue[taken] + 1); entry++)
            if (!seen[csr_col(a, entry)])
                seen[queue[reached++] = csr_col(a, entry)] = true;
    }
    arena_release(&scratch);
    return reached - region < region;
}

static void choose_objective(struct scaling *scaling, const struct csr *a)
{
    struct error reason;
    if (scaling->request.objective != OBJECTIVE_DEFAULT)
        return;
    scaling->request.objective = PARTITION_CUT;
    if (partition_applies(PARTITION_CUT, a, &reason) &&
        (a->nnz <= SCALING_MERGE_ENTRIES || has_small_separators(a) ||
         FAIL(&reason, ERROR_NOT_APPLICABLE,
              "the matrix is not like a mesh, so METIS may take minutes; --objective cut runs it anyway")))
        return;
    scaling->request.objective = PARTITION_BLOCKS;
    remarks_add(&scaling->assumptions, "The ranks have blocks of consecutive rows: %.200s.", reason.message);
}

static void choose_points(struct scaling *scaling, const struct csr *a)
{
    const struct rank_counts *counts = &scaling->request.counts;
    scaling->points[scaling->count++].ranks = 1;
    for (int i = 0; i < counts->count; i++)
        if (counts->ranks[i] > 1 && counts->ranks[i] <= a->rows)
            scaling->points[scaling->count++].ranks = counts->ranks[i];
    if (counts->count > 0 && counts->ranks[counts->count - 1] > a->rows)
        remarks_add(&scaling->assumptions,
                    "Each rank needs a row, so numbers above %" PRId64 " are left out.", a->rows);
}

bool scaling_predict(struct scaling *scaling, const struct csr *a, const struct twin *twin,
                     const struct scaling_request *request, struct error *error)
{
    *scaling = (struct scaling){.request = *request};
    if (a->nnz == 0)
        return FAIL(error, ERROR_INVALID,
                    "the matrix has no entries, so there is nothing to share among ranks");
    if (request->calls == 0)
        scaling->request.calls = DEFAULT_CALLS;
    choose_objective(scaling, a);
    choose_points(scaling, a);
    struct partition found = {0};
    bool ok = true;
    for (int i = scaling->count - 1; ok && i >= 0; i--)
        ok = predict_point(scaling, &scaling->points[i], a, twin, &found, error);
    partition_free(&found);
    if (!ok)
        return false;
    scaling_judge(scaling);
    scaling_list_assumptions(scaling, twin);
    return true;
}

void scaling_free(struct scaling *scaling)
{
    arena_release(&scaling->arena);
}

/* A node's memory may be saturated long before its cores are all used, and the next node then pays again. So
 * the answer is the last step that pays, not the one before the first that does not. */
void scaling_judge(struct scaling *scaling)
{
    double best_seconds = INFINITY;
    for (struct scaling_point *point = scaling->points; point < scaling->points + scaling->count; point++) {
        double doublings = point == scaling->points ? 0 : log2((double)point->ranks / point[-1].ranks);
        point->speedup = scaling->points[0].seconds / point->seconds;
        point->efficiency = point->speedup / point->ranks;
        point->pays = point->seconds * pow(SCALING_GAIN_PER_DOUBLING, doublings) <= best_seconds;
        if (point->pays)
            scaling->pays_up_to_ranks = point->ranks;
        if (point->seconds < best_seconds) {
            best_seconds = point->seconds;
            scaling->fastest_ranks = point->ranks;
        }
    }
}
