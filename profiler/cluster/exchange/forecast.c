/* One partition's ranks: what each computes, and what each exchanges. */
#include "kernels/families/csr/csr_format.h"
#include "profiler/cluster/exchange/steps.h"
#include "profiler/core/cost/advice.h"
#include "profiler/core/features/features.h"

#include <math.h>

static bool lacks_memory(struct error *error)
{
    return FAIL(error, ERROR_NO_MEMORY, "out of memory for the ranks' blocks");
}

/* The two blocks take turns in the caches, so each has them in proportion to its size. */
static struct machine with_caches_scaled(struct machine machine, double share)
{
    for (int level = 0; level + 1 < machine.level_count; level++)
        machine.levels[level].size_bytes = (int64_t)fmax(1, (double)machine.levels[level].size_bytes * share);
    return machine;
}

static bool add_block(struct rank_forecast *rank, const struct csr *block, const struct machine *machine,
                      const struct scaling_request *asked, struct error *error)
{
    struct request request = {.share = {.threads = machine->cpus, .ranks = 1, .isas = machine->isas},
                              .calls = asked->calls,
                              .reproducible = asked->reproducible};
    if (!features_extract(block, 1, asked->calls, NULL, &request.traits, &request.fingerprint, error))
        return false;
    double share = (double)(block->nnz + 1) / (double)(rank->part.entries + 1);
    struct machine own = with_caches_scaled(*machine, share);
    struct advice advice;
    advice_rank(&request, &own, NULL, NULL, 0, &advice);
    rank->compute_seconds += advice.choices[0].predicted_seconds;
    rank->setup_seconds += advice.choices[0].setup_seconds;
    if (2 * block->nnz >= rank->part.entries)
        rank->kernel = advice.choices[0].variant;
    return true;
}

static bool forecast_compute(struct scaling_point *point, const struct csr *a,
                             const struct partition *partition, const struct placement *placement,
                             const struct scaling_request *request, struct error *error)
{
    struct block_cutter cutter;
    bool ok = block_cutter_open(&cutter, a, partition) || lacks_memory(error);
    for (int i = 0; ok && i < point->ranks; i++) {
        struct rank_forecast *rank = &point->by_rank[i];
        struct machine machine = placement_share(placement, i);
        struct csr blocks[BLOCK_KINDS];
        block_cutter_cut(&cutter, i, blocks);
        *rank = (struct rank_forecast){.part = partition->parts[i], .kernel = csr_plain};
        rank->compute_seconds = exchange_packing_seconds(rank->part.sent, machine.cycle_seconds);
        for (int kind = 0; ok && kind < BLOCK_KINDS; kind++)
            ok = blocks[kind].rows == 0 || add_block(rank, &blocks[kind], &machine, request, error);
    }
    arena_release(&cutter.arena);
    return ok;
}

static bool forecast_exchange(struct scaling_point *point, const struct csr *a,
                              const struct partition *partition, const struct placement *placement,
                              struct error *error)
{
    struct arena scratch = {0};
    struct message *messages = arena_alloc(&scratch, partition->message_count + 1, sizeof *messages);
    struct exchange_time *times = arena_alloc(&scratch, point->ranks, sizeof *times);
    bool ok = (messages && times) || lacks_memory(error);
    for (int64_t i = 0; ok && i < partition->message_count; i++) {
        struct part_message sent = partition->messages[i];
        messages[i] =
            (struct message){sent.from, sent.to, sent.entries * (int64_t)value_bytes(a->value_type)};
        enum link_level level = level_between(placement->seats[sent.from], placement->seats[sent.to]);
        point->messages[level]++;
        point->bytes[level] += messages[i].bytes;
    }
    struct links links = twin_links(placement->twin);
    struct exchange exchange = {point->ranks, placement->seats, partition->message_count, messages};
    ok = ok && exchange_predict(&exchange, &links, times, error);
    for (int i = 0; ok && i < point->ranks; i++)
        point->by_rank[i].exchange = times[i];
    if (ok)
        point->exchange = exchange_slowest(times, point->ranks);
    arena_release(&scratch);
    return ok;
}

bool scaling_forecast(struct scaling_point *point, const struct csr *a, const struct partition *partition,
                      const struct placement *placement, const struct scaling_request *request,
                      struct error *error)
{
    if (!forecast_compute(point, a, partition, placement, request, error) ||
        !forecast_exchange(point, a, partition, placement, error))
        return false;
    point->nodes = placement->nodes;
    point->imbalance = 1;
    for (int i = 0; i < point->ranks; i++) {
        const struct rank_forecast *rank = &point->by_rank[i];
        double seconds = rank->compute_seconds + rank->exchange.staircase_seconds;
        if (seconds > point->seconds) {
            point->seconds = seconds;
            point->slowest = i;
        }
        point->compute_seconds = fmax(point->compute_seconds, rank->compute_seconds);
        point->setup_seconds = fmax(point->setup_seconds, rank->setup_seconds);
        point->imbalance =
            fmax(point->imbalance, (double)rank->part.entries * point->ranks / fmax(1, (double)a->nnz));
    }
    return true;
}
