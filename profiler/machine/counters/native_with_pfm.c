#include "profiler/machine/counters/native.h"

#include <perfmon/pfmlib_perf_event.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static int library_status;

static void initialize(void)
{
    library_status = pfm_initialize();
}

static int start_library(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize);
    return library_status;
}

/* Unless its name says otherwise, an event is counted in user mode, which needs no privilege. */
static int encode(const char *name, struct event *event)
{
    struct perf_event_attr attributes = {0};
    pfm_perf_encode_arg_t request = {.attr = &attributes, .size = sizeof request};
    int status = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &request);
    *event = (struct event){.type = attributes.type,
                            .config = attributes.config,
                            .config1 = attributes.config1,
                            .config2 = attributes.config2,
                            .in_user = !attributes.exclude_user,
                            .in_kernel = !attributes.exclude_kernel};
    return status;
}

bool native_encode(const char *name, struct event *event, struct error *error)
{
    int status = start_library();
    if (status == PFM_SUCCESS)
        status = encode(name, event);
    if (status == PFM_ERR_NOTFOUND)
        return FAIL(error, ERROR_INVALID, "there is no event '%s' here; 'spmv events' lists them", name);
    return status == PFM_SUCCESS ||
           FAIL(error, ERROR_INVALID, "cannot encode the event '%s': %s", name, pfm_strerror(status));
}

struct walk {
    event_visitor *visit;
    void *context;
    int visited;
};

static void offer(struct walk *walk, const char *unit, const pfm_event_info_t *event,
                  const pfm_event_attr_info_t *mask)
{
    char name[256], description[1024];
    snprintf(name, sizeof name, "%s::%s%s%s", unit, event->name, mask ? ":" : "", mask ? mask->name : "");
    snprintf(description, sizeof description, "%s%s%s", event->desc, mask ? " | " : "",
             mask ? mask->desc : "");
    struct named_event named = {.name = name, .description = description};
    /* Some masks mean nothing alone. */
    if (encode(name, &named.event) != PFM_SUCCESS)
        return;
    walk->visit(walk->context, &named);
    walk->visited++;
}

static void walk_event(struct walk *walk, const char *unit, int index)
{
    pfm_event_info_t event = {.size = sizeof event};
    if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &event) != PFM_SUCCESS)
        return;
    bool has_masks = false;
    for (int i = 0; i < event.nattrs; i++) {
        pfm_event_attr_info_t mask = {.size = sizeof mask};
        if (pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT, &mask) == PFM_SUCCESS &&
            mask.type == PFM_ATTR_UMASK) {
            offer(walk, unit, &event, &mask);
            has_masks = true;
        }
    }
    if (!has_masks)
        offer(walk, unit, &event, NULL);
}

const char *native_walk(event_visitor *visit, void *context)
{
    if (start_library() != PFM_SUCCESS)
        return pfm_strerror(library_status);
    struct walk walk = {.visit = visit, .context = context};
    for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
        /* Units outside the cores count a whole package, never one program. */
        pfm_pmu_info_t unit = {.size = sizeof unit};
        if (pfm_get_pmu_info(id, &unit) != PFM_SUCCESS || !unit.is_present || unit.type != PFM_PMU_TYPE_CORE)
            continue;
        for (int index = unit.first_event; index != -1; index = pfm_get_event_next(index))
            walk_event(&walk, unit.name, index);
    }
    return walk.visited > 0 ? NULL : "libpfm4 does not know this processor";
}
