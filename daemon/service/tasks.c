#include "daemon/service/tasks.h"

#include "profiler/core/features/features.h"
#include "profiler/core/measure/timing.h"
#include "profiler/json/request.h"
#include "profiler/machine/probe/probe.h"

#include <string.h>

/* The daemon writes each report to its disk, which must not disturb the timings. */
#define REPORT_INTERVAL_SECONDS 0.5

struct reporter {
    struct task *task;
    const char *phase;
    double reported_at;
};

static bool report(void *context, const char *phase, double progress, struct error *error)
{
    struct reporter *reporter = context;
    if (strcmp(phase, reporter->phase) == 0 &&
        clock_seconds() - reporter->reported_at < REPORT_INTERVAL_SECONDS)
        return true;
    reporter->phase = phase;
    reporter->reported_at = clock_seconds();
    return task_tell(reporter->task, json_pack("{s:s, s:f}", "phase", phase, "progress", progress), error);
}

static json_t *task_probe(struct task *task, struct error *error)
{
    struct reporter reporter = {.task = task, .phase = ""};
    struct probe_plan plan = {.context = &reporter};
    fields_number(&task->arguments, "budget_seconds", 1, PROBE_BUDGET_SECONDS_MAX, &plan.budget_seconds);
    plan.tell = plan.budget_seconds > 0 ? report : NULL;
    struct topology topology = {0};
    struct twin twin = {0};
    bool probed = !task->arguments.failed && topology_load(&topology, NULL, error) &&
                  probe_run(&topology, &plan, &twin, error);
    topology_free(&topology);
    /* The daemon has a graph of its own, with the devices. */
    graph_free(&twin.graph);
    return probed ? twin_to_json(&twin, TWIN_FULL) : NULL;
}

json_t *task_describe_matrix(struct task *task, const struct csr *a, struct error *error)
{
    (void)task;
    struct traits traits;
    uint64_t fingerprint = 0;
    return features_extract(a, 1, FEATURES_THOROUGH, NULL, &traits, &fingerprint, error)
               ? description_to_json(&traits, fingerprint)
               : NULL;
}

static json_t *task_describe(struct task *task, struct error *error)
{
    return task_analyse_upload(task, task_describe_matrix, error);
}

const struct task_kind shared_tasks[] = {{"probe", task_probe}, {"describe", task_describe}, {0}};
