#include "client/command/transport/job_watch.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Seldom enough that the asking does not disturb the timings. */
enum { POLL_MILLISECONDS = 250 };

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

void cancel_on_interrupt(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND}, NULL);
}

struct phrase spell_duration(double seconds)
{
    int64_t whole = (int64_t)fmin(ceil(seconds), 1e12);
    if (whole < 60)
        return phrase("%" PRId64 " s", whole);
    bool hours = whole >= 3600;
    whole /= hours ? 60 : 1;
    return phrase("%" PRId64 ":%02d %s", whole / 60, (int)(whole % 60), hours ? "h" : "min");
}

bool job_is(const json_t *job, const char *state)
{
    return strcmp(member_text(job, "state").text, state) == 0;
}

bool job_request(json_t **job, const char *method, const char *suffix, struct error *error)
{
    json_t *answer = remote_request(
        method, phrase("/v1/jobs/%" PRId64 "%s", member_integer(*job, "id"), suffix).text, NULL, error);
    if (answer) {
        json_decref(*job);
        *job = answer;
    }
    return answer != NULL;
}

/* Those after the first `shown`. Returns how many there are. */
static size_t show_warnings(const json_t *job, size_t shown)
{
    const json_t *warnings = json_object_get(job, "warnings");
    for (; shown < json_array_size(warnings); shown++) {
        const char *text = json_string_value(json_array_get(warnings, shown));
        say("warning: %s", text ? text : "");
    }
    return shown;
}

/* A terminal gets one line that changes; a log gets a line for each phase and each tenth. */
void progress_show(struct progress *shown, const char *phase, double progress, const char *line)
{
    int percent = (int)(100 * fmin(fmax(progress, 0), 1));
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[Kspmv: %3d%%, %s", percent, line);
    else if (percent / 10 > shown->tenths || strcmp(phase, shown->phase.text) != 0)
        say("%3d%%, %s", percent, line);
    *shown = (struct progress){phrase("%s", phase), percent / 10};
}

void progress_erase(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void show_job(struct progress *shown, const json_t *job, const struct job_watcher *watcher)
{
    struct phrase phase = member_text(job, "phase");
    progress_show(shown, phase.text, member_number(job, "progress"),
                  phrase("%s left, %s%s", spell_duration(member_number(job, "seconds_left")).text, phase.text,
                         watcher->detail ? watcher->detail(job).text : "")
                      .text);
}

static bool refresh(json_t **job, const struct job_watcher *watcher, struct error *error)
{
    if (interrupted && job_request(job, "DELETE", "", error))
        return true;
    if (job_request(job, "GET", "", error))
        return true;
    struct error cause = *error;
    return FAIL(error, cause.code, "%s; the job goes on when the daemon does, and %s", cause.message,
                watcher->afterwards);
}

bool job_follow(json_t **job, const struct job_watcher *watcher, bool quiet, struct error *error)
{
    struct progress shown = {.phase = {"starting"}};
    size_t warnings = 0;
    for (;;) {
        warnings = show_warnings(*job, warnings);
        if (!job_is(*job, "running"))
            return true;
        if (!quiet)
            show_job(&shown, *job, watcher);
        if (!interrupted)
            poll(NULL, 0, POLL_MILLISECONDS);
        bool refreshed = refresh(job, watcher, error);
        if (!quiet)
            progress_erase();
        if (!refreshed)
            return false;
    }
}

bool job_check_done(const json_t *job, const char *if_cancelled, struct error *error)
{
    int64_t id = member_integer(job, "id");
    const char *failure = json_string_value(json_object_get(job, "failure"));
    if (job_is(job, "cancelled"))
        return FAIL(error, ERROR_SYSTEM, "job %" PRId64 " was cancelled; %s", id, if_cancelled);
    return job_is(job, "done") ||
           FAIL(error, ERROR_SYSTEM, "job %" PRId64 " failed: %s", id, failure ? failure : "no reason given");
}
