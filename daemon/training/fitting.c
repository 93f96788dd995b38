#include "daemon/training/training.h"

#include "daemon/jobs/uploads.h"
#include "profiler/core/features/features.h"
#include "store/database/tables/samples.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

struct fit_watch {
    struct stint *stint;
    double start; /* in the job's own seconds */
};

static bool write_prior(const struct stint *stint, FILE *input, struct error *error)
{
    for (size_t i = 0; i < json_array_size(stint->job.uploads); i++) {
        const json_t *upload = json_array_get(stint->job.uploads, i);
        if (!upload_is_model(upload))
            continue;
        int file = upload_open(stint->service, upload, error);
        if (file < 0)
            return false;
        bool copied =
            file_append(fileno(input), file) || FAIL(error, ERROR_SYSTEM, "cannot copy the prior model: %m");
        close(file);
        return copied;
    }
    fputs("null", input);
    return true;
}

/* What task_fit reads. */
static bool write_input(const struct stint *stint, int64_t incumbent, FILE *input, struct error *error)
{
    struct service *service = stint->service;
    char *text = NULL;
    if (!write_prior(stint, input, error) ||
        !database_load_model(service->database, service->machine_id, incumbent, &text, error))
        return false;
    fprintf(input, "\n%s\n", text ? text : "null");
    free(text);
    return database_write_samples(service->database, service->machine_id, FEATURE_VERSION, input, error) &&
           ((fflush(input) == 0 && !ferror(input)) ||
            FAIL(error, ERROR_SYSTEM, "cannot write out the samples: %m"));
}

/* The fit's own pace says more than its allowance does, once a fair part is done. */
static bool hear_progress(void *context, const json_t *news, struct error *error)
{
    const struct fit_watch *watch = context;
    double share_done = json_number_value(json_object_get(news, "share_done"));
    if (share_done > 0.2)
        watch->stint->job.seconds_planned =
            watch->start + (stint_seconds_spent(watch->stint) - watch->start) / share_done;
    return stint_save(watch->stint, error);
}

static json_t *fit_in_worker(struct stint *stint, int input, double seconds, struct error *error)
{
    json_t *stored = NULL;
    enum outcome outcome;
    do {
        struct fit_watch watch = {stint, stint_seconds_spent(stint)};
        lseek(input, 0, SEEK_SET);
        outcome = stint_work(stint, "fit", json_pack("{s:f}", "seconds", seconds), input,
                             (struct supervision){.hear = hear_progress, .context = &watch}, &stored, error);
    } while (stint_survive(stint, outcome, "fitting", error));

    if (outcome == OUTCOME_REFUSED && tally_get(&stint->job, TALLY_BUSY) > 0) {
        struct error cause = *error;
        error_set(error, cause.code, "the node was busy, and %s", cause.message);
    }
    return stored;
}

static bool adopt(struct stint *stint, const json_t *stored, int64_t incumbent, struct error *error)
{
    int64_t version = 0;
    bool served = false;
    if (!models_add(&stint->service->models, stored, incumbent, &version, &served, error))
        return false;
    json_t *summary = json_object_get(stored, "summary");
    if (!served && json_is_true(json_object_get(summary, "improves")))
        stint_warn(stint, "model %" PRId64 " is not served, because another was chosen during its fit",
                   version);
    json_object_set_new(
        stint->job.results, "model",
        json_pack("{s:I, s:b, s:O}", "version", (json_int_t)version, "served", served, "summary", summary));
    return true;
}

bool training_fit(struct stint *stint, double seconds, struct error *error)
{
    stint->job.seconds_planned = stint_seconds_spent(stint) + seconds;
    if (!stint_enter(stint, "fitting", error))
        return false;
    int file = spool_file_create();
    FILE *input = file >= 0 ? fdopen(file, "w") : NULL;
    if (!input) {
        error_set(error, ERROR_SYSTEM, "cannot create a file for the samples: %m");
        if (file >= 0)
            close(file);
        return false;
    }
    int64_t incumbent = models_current(&stint->service->models);
    json_t *stored =
        write_input(stint, incumbent, input, error) ? fit_in_worker(stint, file, seconds, error) : NULL;
    fclose(input);
    bool adopted = stored && adopt(stint, stored, incumbent, error);
    json_decref(stored);
    return adopted;
}
