#include "daemon/service/advice.h"

#include "daemon/process/log.h"
#include "daemon/service/imported.h"
#include "daemon/service/twins.h"
#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "profiler/json/advice.h"
#include "profiler/json/fields.h"
#include "store/database/condition.h"

#include <math.h>
#include <string.h>

struct share presume_share(const struct call *call)
{
    const struct service *service = call->service;
    struct share share = service->share;
    int cpus = topology_process_cpus(&service->topology, call->caller.process, share.cpus);
    if (cpus == 0 || strcmp(share.cpus, service->share.cpus) == 0)
        return service->share;
    share.threads = (int)min64(cpus, THREADS_MAX);
    return share;
}

/* Returns how many timings there are. If the store fails, advice still flows without them. */
static int recall(struct service *service, const struct caller *caller, const struct request *request,
                  struct timing timings[TIMINGS_MAX])
{
    if (!caller->known || request->fingerprint == 0)
        return 0;
    struct measurement_key key = service_key(service, caller->user, request);
    struct error error;
    int count = 0;
    if (database_load_timings(service->database, &key, timings, &count, &error))
        return count;
    /* A fault of the store as a whole is logged once, elsewhere. */
    if (database_condition(service->database).state == DATABASE_OK)
        log_warning("cannot read timings: %s", error.message);
    return 0;
}

/* What a ranking rests on. */
struct grounds {
    const char *name;
    const struct machine *machine;
    const struct served *served;
    const struct timing *timings;
    int timing_count;
};

static json_t *rank_on(struct grounds grounds, const struct request *request, int alternatives, bool brief,
                       struct advice *advice)
{
    const struct served *served = grounds.served;
    advice_rank(request, grounds.machine, served->version ? &served->predictor : NULL, grounds.timings,
                grounds.timing_count, advice);
    double rcm_chance = served->version ? model_rcm_chance(served->model, request, grounds.machine) : NAN;
    json_t *json = advice_to_json(request, advice, grounds.name, alternatives, brief);
    return with_member(with_member(json, "rcm_chance", number_to_json(rcm_chance)), "model",
                       version_to_json(served->version));
}

json_t *advise_on_host(struct service *service, const struct caller *caller, const struct request *request,
                       int alternatives, bool brief, struct advice *advice)
{
    struct timing timings[TIMINGS_MAX];
    int count = recall(service, caller, request, timings);
    struct machine machine = twins_host(service).machine;
    struct grounds grounds = {service->host_name, &machine, models_hold(&service->models), timings, count};
    json_t *json = rank_on(grounds, request, alternatives, brief, advice);
    models_release(&service->models);
    return json;
}

json_t *advise_on_twin(struct service *service, const struct twin *twin, const struct request *request,
                       int alternatives, bool brief, struct advice *advice)
{
    struct grounds grounds = {twin->name, &twin->machine, .served = imported_hold(&service->models, twin)};
    bool has_model = grounds.served->version;
    json_t *json = has_model ? rank_on(grounds, request, alternatives, brief, advice) : NULL;
    imported_release(&service->models);
    return has_model ? with_member(json, "assumptions", remarks_to_json(&twin->assumptions))
                     : twin_advise(twin, request, alternatives, brief, advice);
}
