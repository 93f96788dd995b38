#include "profiler/questions/scaling.h"

static bool check(const struct inquiry *inquiry, struct error *error)
{
    struct seating seating = common_seating(inquiry->common);
    return seating_fits(&seating, inquiry->twin, error);
}

static bool answer(struct inquiry *inquiry, struct error *error)
{
    const struct scaling_settings *settings = inquiry->settings;
    struct scaling_request request = settings->request;
    request.seating = common_seating(inquiry->common);
    request.calls = inquiry->request.calls;
    request.reproducible = inquiry->request.reproducible;
    if (!json_object_get(inquiry->common->given, "objective"))
        request.objective = OBJECTIVE_DEFAULT;
    struct scaling scaling;
    bool ok =
        scaling_predict(&scaling, inquiry->a, inquiry->twin, &request, error) &&
        inquiry->present(inquiry, scaling_to_json(&scaling, inquiry->a, inquiry->twin, settings->per_rank),
                         &scaling, error);
    scaling_free(&scaling);
    return ok;
}

static bool take_rank_counts(const struct option_spec *option, const char *argument, void *field,
                             struct error *error)
{
    (void)option;
    return rank_counts_parse(argument, field, error);
}

#define FIELD(name) offsetof(struct scaling_settings, name)

const struct question scaling_question = {
    .name = "scaling",
    .options = OPTIONS(
        OWN("ranks", "LIST", "predict scaling over MPI ranks, as in 2,4,...,1024", take_rank_counts,
            FIELD(request.counts), .needed = "numbers of ranks", .example = "2,4,...,1024", .is_list = true,
            .api_help = "Rising numbers up to 65536. Dots continue them by a ratio or a difference."),
        &placement_option, &ranks_per_node_option, &rank_threads_option,
        OWN("objective", "NAME", "as in 'spmv partition' (default: cut or blocks)", take_word,
            FIELD(request.objective), .words = partition_objective_names,
            .api_help = "Of the partitions. By default cut where that applies and is quick, and otherwise "
                        "blocks."),
        OWN("partition-each", NULL, "never join the parts of a finer partition", take_flag,
            FIELD(request.partition_each)),
        OWN("per-rank", NULL, "list each rank too", take_flag, FIELD(per_rank)), &calls_option,
        &reproducible_option),
    .settings_bytes = sizeof(struct scaling_settings),
    .twin_use = TWIN_AS_NODE,
    .check = check,
    .answer = answer,
};
