#include "daemon/service/samples.h"

#include "daemon/process/log.h"
#include "daemon/service/twins.h"
#include "store/database/tables/samples.h"

#include <inttypes.h>

static bool save(struct service *service, const struct sample *sample, const struct sample_origin *origin,
                 struct error *error)
{
    struct measurement_key key = service_key(service, 0, &sample->request);
    json_auto_t *json = sample_to_json(sample);
    return database_save_sample(service->database, &key, origin, json, error);
}

/* However often and by whatever way a user's matrix arrives, it is one family, and so stays in one fold. Its
 * own name stays out of the models, which everyone may read. */
static void name_by_fingerprint(struct sample *sample)
{
    snprintf(sample->family, sizeof sample->family, "matrix-%016" PRIx64, sample->request.fingerprint);
    snprintf(sample->name, sizeof sample->name, "%s", sample->family);
}

bool samples_keep(struct service *service, struct sample *sample, bool uploaded, struct error *error)
{
    if (uploaded)
        name_by_fingerprint(sample);
    return save(service, sample, &sample_origins[uploaded ? SAMPLE_UPLOAD : SAMPLE_GENERATED], error);
}

/* Appends those of the present revision that are, or are not, the baseline's. */
static void gather(struct sample *sample, const struct timing *timings, int count, bool of_baseline)
{
    for (const struct timing *timing = timings; timing < timings + count; timing++)
        if (variant_is_baseline(&timing->variant) == of_baseline &&
            timing->revision == variant_revision(&timing->variant))
            sample->timings[sample->count++] = *timing;
}

bool samples_keep_report(struct service *service, const struct request *request, const struct timing *timings,
                         int count)
{
    struct timing ordered[TIMINGS_MAX];
    struct sample sample = {
        .request = *request, .machine = twins_host(service).machine, .timings = ordered, .trials_choice = -1};
    gather(&sample, timings, count, true);
    int baselines = sample.count;
    gather(&sample, timings, count, false);
    if (baselines == 0 || sample.count == baselines)
        return false;
    name_by_fingerprint(&sample);
    struct error error;
    if (save(service, &sample, &sample_origins[SAMPLE_REPORT], &error))
        return true;
    log_line("cannot keep a sample: %s", error.message);
    return false;
}
