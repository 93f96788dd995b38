/* What a forecast of scaling comes to, and what it rests on. */
#include "profiler/cluster/exchange/steps.h"

#include "kernels/base/numbers.h"

static const char *obstacle(const struct scaling_point *before, const struct scaling_point *point)
{
    const struct rank_forecast *slowest = &point->by_rank[point->slowest];
    double exchange = slowest->exchange.staircase_seconds;
    bool compute_pays = slowest->compute_seconds * SCALING_GAIN_PER_DOUBLING < before->compute_seconds;
    if (exchange > slowest->compute_seconds || compute_pays)
        return "the exchange takes back what the smaller blocks save";
    if (point->imbalance > SCALING_GAIN_PER_DOUBLING * before->imbalance)
        return "the entries are too unevenly divided";
    return point->nodes == before->nodes ? "more ranks only share the same memory and caches"
                                         : "the slowest rank's block hardly gets faster";
}

void scaling_verdict(const struct scaling *scaling, char verdict[REMARK_BYTES])
{
    const struct scaling_point *point = scaling->points, *last = point + scaling->count - 1;
    while (point->ranks < scaling->pays_up_to_ranks)
        point++;
    if (last->ranks == 1)
        snprintf(verdict, REMARK_BYTES, "There is only one rank to judge by.");
    else if (point == last)
        snprintf(verdict, REMARK_BYTES,
                 "Scaling still pays at %d ranks, the most tried: %.1fx as fast as one.", point->ranks,
                 point->speedup);
    else if (point->ranks == 1)
        snprintf(verdict, REMARK_BYTES, "More than one rank does not pay. At %d, %s.", point[1].ranks,
                 obstacle(point, point + 1));
    else
        snprintf(verdict, REMARK_BYTES,
                 "Scaling pays up to %d ranks on %d node%s, %.1fx as fast as one. At %d, %s.", point->ranks,
                 point->nodes, point->nodes == 1 ? "" : "s", point->speedup, point[1].ranks,
                 obstacle(point, point + 1));
}

static void note_level(struct scaling *scaling, const struct twin *twin, enum link_level level)
{
    int most_ranks = 0;
    for (int i = 0; i < scaling->count; i++)
        if (scaling->points[i].messages[level] > 0)
            most_ranks = scaling->points[i].ranks;
    if (most_ranks == 0)
        return;
    struct link link = twin_link(twin, level);
    bool latency = link.latency_seconds.basis == BASIS_ESTIMATED,
         bandwidth = link.bandwidth_basis == BASIS_ESTIMATED;
    if (latency || bandwidth)
        remarks_add(&scaling->assumptions, "The %s of messages %s %s estimated; spmv-links measures %s.",
                    !bandwidth ? "latency"
                    : latency  ? "latency and bandwidth"
                               : "bandwidth",
                    link_level_words[level], latency && bandwidth ? "are" : "is",
                    latency && bandwidth ? "both" : "it");
    const struct seating *seating = &scaling->request.seating;
    int64_t group = min64(most_ranks, seating->per_node);
    if (level != LINK_BETWEEN_NODES)
        group = min64(group, twin->cores / max64(1, twin->packages) / seating->threads);
    int measured = link.points[link.point_count - 1].ranks;
    if (link.bandwidth_basis == BASIS_MEASURED && measured < group)
        remarks_add(&scaling->assumptions,
                    "The bandwidth %s was measured up to BW(%d), and is estimated beyond.",
                    link_level_words[level], measured);
}

void scaling_list_assumptions(struct scaling *scaling, const struct twin *twin)
{
    struct remarks *assumptions = &scaling->assumptions;
    remarks_add(assumptions,
                "SparCity's staircase model covers one level. Applying it within a socket, between "
                "sockets and between nodes, and adding the times, is our extension.");
    remarks_add(assumptions,
                "Compute times are the cost model's alone. The exchange does not overlap them, and "
                "the network between nodes is never congested.");
    for (enum link_level level = 0; level < LINK_LEVELS; level++)
        note_level(scaling, twin, level);
    bool merged = false;
    for (int i = 0; i < scaling->count; i++)
        merged |= scaling->points[i].merged_from > 0;
    if (merged)
        remarks_add(assumptions,
                    "To save time, some partitions join the parts of a finer one, and so exchange more "
                    "than they need; --partition-each finds each afresh.");
    for (int i = 0; i < twin->assumptions.count; i++)
        remarks_add(assumptions, "%s", twin->assumptions.lines[i]);
}
