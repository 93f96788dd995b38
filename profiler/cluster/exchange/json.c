/* The answer of POST /v1/scaling. */
#include "profiler/cluster/exchange/scaling.h"

#include "profiler/json/request.h"
#include "profiler/json/timings.h"
#include "profiler/machine/twin/what_if.h"

static json_t *exchange_to_json(struct exchange_time time)
{
    return json_pack("{s:f, s:f}", "staircase", time.staircase_seconds, "max_rate", time.max_rate_seconds);
}

static json_t *rank_to_json(const struct scaling_point *point, int index)
{
    const struct rank_forecast *rank = &point->by_rank[index];
    return json_pack("{s:i, s:I, s:I, s:I, s:I, s:i, s:o, s:f, s:o}", "rank", index, "rows",
                     (json_int_t)rank->part.rows, "entries", (json_int_t)rank->part.entries, "sent",
                     (json_int_t)rank->part.sent, "received", (json_int_t)rank->part.received, "neighbours",
                     rank->part.neighbours, "kernel", kernel_to_json(&rank->kernel), "compute_seconds",
                     rank->compute_seconds, "exchange_seconds", exchange_to_json(rank->exchange));
}

static json_t *point_to_json(const struct scaling_point *point, bool per_rank)
{
    json_t *traffic = json_object();
    for (int level = 0; level < LINK_LEVELS; level++)
        traffic = with_member(traffic, link_level_names[level],
                              json_pack("{s:I, s:I}", "messages", (json_int_t)point->messages[level], "bytes",
                                        (json_int_t)point->bytes[level]));
    json_t *json = json_pack(
        "{s:i, s:i, s:f, s:f, s:o, s:f, s:f, s:f, s:b, s:f, s:o, s:o, s:o}", "ranks", point->ranks, "nodes",
        point->nodes, "seconds", point->seconds, "compute_seconds", point->compute_seconds,
        "exchange_seconds", exchange_to_json(point->exchange), "setup_seconds", point->setup_seconds,
        "speedup", point->speedup, "efficiency", point->efficiency, "pays", point->pays, "imbalance",
        point->imbalance, "merged_from", point->merged_from ? json_integer(point->merged_from) : json_null(),
        "traffic", traffic, "slowest_rank", rank_to_json(point, point->slowest));
    if (!per_rank)
        return json;
    json_t *ranks = json_array();
    for (int i = 0; i < point->ranks; i++)
        ranks = with_element(ranks, rank_to_json(point, i));
    return with_member(json, "per_rank", ranks);
}

json_t *scaling_to_json(const struct scaling *scaling, const struct csr *a, const struct twin *twin,
                        bool per_rank)
{
    const struct scaling_request *request = &scaling->request;
    char verdict[REMARK_BYTES];
    scaling_verdict(scaling, verdict);
    json_t *points = json_array();
    for (int i = 0; i < scaling->count; i++)
        points = with_element(points, point_to_json(&scaling->points[i], per_rank));
    json_t *json = json_pack(
        "{s:o, s:I, s:s, s:o, s:i, s:i, s:s, s:o, s:o, s:o}", "machine", text_to_json(twin_title(twin).text),
        "calls", (json_int_t)request->calls, "objective", partition_objective_names[request->objective],
        "layout", seating_to_json(&request->seating), "pays_up_to_ranks", scaling->pays_up_to_ranks,
        "fastest_ranks", scaling->fastest_ranks, "verdict", verdict, "scaling", points, "communication",
        links_to_json(twin), "assumptions", remarks_to_json(&scaling->assumptions));
    return with_csr_outline(json, a);
}
