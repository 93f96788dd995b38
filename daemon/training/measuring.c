#include "daemon/training/training.h"

#include "daemon/jobs/uploads.h"
#include "daemon/machines/twins.h"
#include "daemon/training/samples.h"
#include "profiler/core/host/load.h"
#include "profiler/json/fields.h"
#include "profiler/json/machine.h"

#include "profiler/json/error.h"
#include <inttypes.h>
#include <math.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* So many matrices in a row lost to other work mean that the node stays busy. An upload gets as many tries.
 */
enum { BUSY_STREAK = 3 };

struct measuring {
    struct stint *stint;
    double seconds;
    int stored_event; /* lets the worker go on to the next matrix */
    int busy_streak;
    bool said_busy;
};

static bool has_time(const struct measuring *measuring)
{
    return stint_seconds_spent(measuring->stint) < measuring->seconds;
}

static json_t *course_to_json(const struct measuring *measuring)
{
    const struct stint *stint = measuring->stint;
    struct machine machine = twins_host(stint->service).machine;
    return json_pack("{s:o, s:O, s:f}", "machine", machine_to_json(&machine), "seed",
                     json_object_get(stint->job.settings, "seed"), "course_seconds", measuring->seconds);
}

static struct supervision supervision_of(const struct measuring *measuring)
{
    return (struct supervision){.until = measuring->stint->origin + measuring->seconds, .bind_threads = true};
}

static void say_busy(struct measuring *measuring)
{
    if (!measuring->said_busy)
        stint_warn(measuring->stint, "the node stays busy with other work, so timings are being dropped");
    measuring->said_busy = true;
}

/* While no worker is measuring. */
static bool node_is_busy(const struct stint *stint)
{
    static const double look_seconds = 0.2;
    struct load_mark mark = load_mark();
    return stint_pause(stint, look_seconds) && load_was_busy(mark, stint->service->topology.cpus);
}

/* Trying again at once would only slow the other work. The wait is short, as a lull may be all there is. */
static bool await_quiet(struct measuring *measuring, struct error *error)
{
    static const double share_of_course = 0.01, seconds_max = 10;
    struct stint *stint = measuring->stint;
    double until = stint_seconds_spent(stint) + fmin(share_of_course * measuring->seconds, seconds_max);
    if (!stint_enter(stint, "waiting for a quiet node", error))
        return false;
    while (stint_seconds_spent(stint) < until && has_time(measuring) && node_is_busy(stint))
        continue;
    return true;
}

static void pass_over(struct stint *stint, const char *name, const char *cause)
{
    stint_warn_of_upload(stint, name, "was not measured", cause);
}

/* `name` is an upload's, or NULL for a generated matrix. */
static bool take_finding(struct measuring *measuring, const json_t *finding, const char *name,
                         struct error *error)
{
    struct stint *stint = measuring->stint;
    struct error why_not;
    error_from_json(finding, ERROR_INVALID, &why_not);
    const char *cause = why_not.message;
    if (json_object_get(finding, "sample")) {
        struct sample sample = {0};
        bool kept = sample_from_json(json_object_get(finding, "sample"), &sample, error) &&
                    samples_keep(stint->service, &sample, name != NULL, error);
        sample_free(&sample);
        if (!kept)
            return false;
        tally_raise(&stint->job, name ? TALLY_UPLOADED : TALLY_GENERATED);
    } else if (json_is_true(json_object_get(finding, "wrong"))) {
        tally_raise(&stint->job, TALLY_WRONG);
        if (name)
            stint_warn_of_upload(stint, name, "gave a WRONG RESULT", cause);
        else
            stint_warn(stint, "WRONG RESULT on a generated matrix: %s", cause);
    } else if (why_not.code == ERROR_SYSTEM) {
        tally_raise(&stint->job, TALLY_BUSY);
        if (++measuring->busy_streak == BUSY_STREAK)
            say_busy(measuring);
        return true;
    } else {
        tally_raise(&stint->job, TALLY_SKIPPED);
        if (name)
            pass_over(stint, name, cause);
    }
    measuring->busy_streak = 0;
    return true;
}

static bool survive(struct stint *stint, enum outcome outcome, const char *matrix, struct error *error)
{
    char doing[320];
    snprintf(doing, sizeof doing, "measuring %s", matrix);
    if (outcome == OUTCOME_CRASHED || outcome == OUTCOME_SILENT)
        tally_raise(&stint->job, TALLY_CRASHED);
    return stint_survive(stint, outcome, doing, error);
}

/* One try, after which busy_streak says whether another is worth making. */
static bool try_upload(struct measuring *measuring, const json_t *upload, const char *name,
                       struct error *error)
{
    struct stint *stint = measuring->stint;
    int file = upload_open(stint->service, upload, error);
    enum outcome outcome = OUTCOME_REFUSED;
    json_t *finding = NULL, *reading = json_object_get(upload, "reading");
    if (file >= 0) {
        json_t *arguments =
            with_member(course_to_json(measuring), "reading", reading ? json_incref(reading) : json_null());
        outcome =
            stint_work(stint, "measure-upload", arguments, file, supervision_of(measuring), &finding, error);
        close(file);
    }
    if (outcome == OUTCOME_DONE) {
        bool taken = take_finding(measuring, finding, name, error);
        json_decref(finding);
        return taken;
    }
    measuring->busy_streak = 0;
    if (outcome == OUTCOME_CRASHED || outcome == OUTCOME_SILENT)
        pass_over(stint, name, "its worker was lost");
    if (outcome != OUTCOME_REFUSED && outcome != OUTCOME_TOO_LARGE && outcome != OUTCOME_EXPIRED)
        return survive(stint, outcome, "an upload", error);
    tally_raise(&stint->job, TALLY_SKIPPED);
    pass_over(stint, name, error->message);
    return true;
}

static bool measure_upload(struct measuring *measuring, const json_t *upload, struct error *error)
{
    struct stint *stint = measuring->stint;
    const char *name = json_string_value(json_object_get(upload, "name"));
    measuring->busy_streak = 0;
    if (!has_time(measuring)) {
        tally_raise(&stint->job, TALLY_SKIPPED);
        pass_over(stint, name, "the time ran out");
        return true;
    }
    do {
        if ((measuring->busy_streak > 0 && !await_quiet(measuring, error)) ||
            !stint_enter(stint, "measuring uploads", error) || !try_upload(measuring, upload, name, error))
            return false;
    } while (measuring->busy_streak > 0 && measuring->busy_streak < BUSY_STREAK);
    if (measuring->busy_streak > 0)
        pass_over(stint, name, "the node was busy");
    return true;
}

static bool measure_uploads(struct measuring *measuring, struct error *error)
{
    struct stint *stint = measuring->stint;
    for (const json_t *upload;
         (upload = json_array_get(stint->job.uploads, tally_get(&stint->job, TALLY_NEXT_UPLOAD)));) {
        bool is_matrix = !upload_is_model(upload);
        if (is_matrix && !measure_upload(measuring, upload, error))
            return false;
        tally_raise(&stint->job, TALLY_NEXT_UPLOAD);
        if (!stint_save(stint, error))
            return false;
        if (is_matrix)
            upload_release(stint->service, upload);
    }
    return true;
}

static bool hear_finding(void *context, const json_t *finding, struct error *error)
{
    struct measuring *measuring = context;
    if (!take_finding(measuring, finding, NULL, error))
        return false;
    tally_raise(&measuring->stint->job, TALLY_NEXT_INDEX);
    return (measuring->busy_streak == 0 || await_quiet(measuring, error)) &&
           stint_enter(measuring->stint, "measuring", error) &&
           (eventfd_write(measuring->stored_event, 1) == 0 ||
            FAIL(error, ERROR_SYSTEM, "cannot reach the worker: %m"));
}

/* One worker's part of the course. If it crashes, the matrix that it was on is passed over. */
static bool measure_generated(struct measuring *measuring, struct error *error)
{
    struct stint *stint = measuring->stint;
    if ((measuring->stored_event = eventfd(0, EFD_CLOEXEC)) < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot create an event descriptor: %m");
    struct supervision supervision = supervision_of(measuring);
    supervision.hear = hear_finding;
    supervision.context = measuring;
    json_t *result = NULL;
    json_t *arguments = with_member(course_to_json(measuring), "index",
                                    json_integer(tally_get(&stint->job, TALLY_NEXT_INDEX)));
    enum outcome outcome =
        stint_work(stint, "measure-course", arguments, measuring->stored_event, supervision, &result, error);
    json_decref(result);
    close(measuring->stored_event);
    if (outcome == OUTCOME_EXPIRED)
        return true;

    char matrix[64];
    snprintf(matrix, sizeof matrix, "generated matrix %" PRId64, tally_get(&stint->job, TALLY_NEXT_INDEX));
    if (outcome == OUTCOME_CRASHED || outcome == OUTCOME_SILENT)
        tally_raise(&stint->job, TALLY_NEXT_INDEX);
    return survive(stint, outcome, matrix, error);
}

bool training_measure(struct stint *stint, double seconds, struct error *error)
{
    struct measuring measuring = {.stint = stint, .seconds = seconds};
    if (!measure_uploads(&measuring, error))
        return false;
    while (has_time(&measuring))
        if (!stint_enter(stint, "measuring", error) || !measure_generated(&measuring, error))
            return false;
    /* On a very busy node, the time can run out before even one matrix has been given up. */
    if (seconds > 0 && tally_get(&stint->job, TALLY_GENERATED) == 0 && node_is_busy(stint)) {
        tally_raise(&stint->job, TALLY_BUSY);
        say_busy(&measuring);
    }
    return true;
}
