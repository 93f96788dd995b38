#include "profiler/questions/partition.h"

static bool check(const struct inquiry *inquiry, struct error *error)
{
    const struct partition_request *request = inquiry->settings;
    return partition_is_installed(request->objective, error);
}

static bool answer(struct inquiry *inquiry, struct error *error)
{
    struct partition_findings found;
    bool ok = partition_create(&found.partition, inquiry->a, inquiry->settings, error) &&
              partition_summarize(&found.summary, &found.partition, inquiry->a, error) &&
              inquiry->present(inquiry, partition_summary_to_json(&found.summary), &found, error);
    partition_free(&found.partition);
    return ok;
}

#define FIELD(name) offsetof(struct partition_request, name)

const struct question partition_question = {
    .name = "partition",
    .options =
        OPTIONS(OWN("parts", "K", "how many parts, at most one for each row", take_int, FIELD(parts),
                    .least = 1, .most = PARTITION_PARTS_MAX, .needed = "the number of parts", .example = "8"),
                OWN("objective", "NAME", "what to minimise", take_word, FIELD(objective),
                    .words = partition_objective_names, .preset = "cut"),
                OWN("tolerance", "X", "the imbalance to allow", take_number, FIELD(tolerance),
                    .least = PARTITION_TOLERANCE_MIN, .most = 1, .preset = "0.03"),
                OWN("seed", "N", "for the tool's random choices", take_int, FIELD(seed),
                    .most = PARTITION_SEED_MAX, .preset = "0"),
                OWN("quick", NULL, "refine less", take_flag, FIELD(quick))),
    .settings_bytes = sizeof(struct partition_request),
    .check = check,
    .answer = answer,
};
