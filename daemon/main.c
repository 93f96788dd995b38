/* spmvd. From the ground up its layers are process, config, http, workers, jobs, service and api. This file
 * hands what the areas of the API offer to the router, the worker and the job runner. */
#include "daemon/api/area.h"

#include "daemon/api/about/openapi.h"
#include "daemon/config/load.h"
#include "daemon/config/table.h"
#include "daemon/lifecycle.h"
#include "daemon/process/log.h"
#include "daemon/process/version.h"
#include "daemon/service/delegation.h"
#include "kernels/base/numbers.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* clang-format off */
#define EACH_AREA(ROW) \
    ROW(about) \
    ROW(advice) \
    ROW(machines) \
    ROW(probe) \
    ROW(questions) \
    ROW(history) \
    ROW(monitor) \
    ROW(observations) \
    ROW(uploads) \
    ROW(jobs) \
    ROW(training) \
    ROW(models) \
    ROW(tokens) \
    ROW(metrics) \
    ROW(backup) \
    ROW(partitions) \
    ROW(fleet) \
    ROW(dashboard)
/* clang-format on */

#define DECLARE(name) extern const struct area name##_area;
#define ADDRESS(name) &name##_area,
EACH_AREA(DECLARE)
static const struct area *const areas[] = {EACH_AREA(ADDRESS)};

/* Each ends with NULL. */
struct tables {
    const struct route *routes[COUNT_OF(areas) + 1];
    const struct task_kind *tasks[COUNT_OF(areas) + 2];
    const struct job_kind *job_kinds[COUNT_OF(areas) * COUNT_OF(areas[0]->job_kinds) + 1];
};

static struct tables gather_tables(void)
{
    struct tables tables = {.tasks = {shared_tasks}};
    for (size_t i = 0, routes = 0, tasks = 1, job_kinds = 0; i < COUNT_OF(areas); i++) {
        if (areas[i]->routes)
            tables.routes[routes++] = areas[i]->routes;
        if (areas[i]->tasks)
            tables.tasks[tasks++] = areas[i]->tasks;
        for (size_t kind = 0; kind < COUNT_OF(areas[i]->job_kinds) && areas[i]->job_kinds[kind]; kind++)
            tables.job_kinds[job_kinds++] = areas[i]->job_kinds[kind];
    }
    return tables;
}

static void prepare_process(void)
{
    /* If a standard stream is closed, the next file opened would take its place and receive the log. */
    int filler = 0;
    while (filler >= 0 && filler <= STDERR_FILENO)
        filler = open("/dev/null", O_RDWR);
    if (filler >= 0)
        close(filler);
    umask(0077);
    json_object_seed(0);
    log_open();
}

/* What a start would find out, short of touching the socket or the state of a daemon that may be running. */
static bool check(const struct settings *settings, struct error *error)
{
    struct tls tls;
    struct confinement confinement = {0};
    bool usable = tls_load(&tls, settings->tls_certificate, settings->tls_key, error) &&
                  confinement_set(&confinement, settings->worker_cpus, error);
    tls_free(&tls);
    if (usable)
        settings_print(settings);
    return usable;
}

static bool print_openapi(const struct tables *tables, struct error *error)
{
    json_auto_t *document = openapi_document(tables->routes, tables->job_kinds);
    bool printed = json_dumpf(document, stdout, REPLY_INDENTED) == 0 && putchar('\n') != EOF;
    return printed || FAIL(error, ERROR_SYSTEM, "cannot print the description of the API");
}

static bool run(enum action action, struct settings *settings, char **argv, const struct tables *tables,
                struct error *error)
{
    if (action == ACTION_SERVE)
        return lifecycle_run(settings, argv, tables->routes, tables->job_kinds, error);
    if (action == ACTION_HELP)
        settings_print_help();
    else if (action == ACTION_VERSION)
        printf("spmvd %s\n", daemon_version);
    else if (!(action == ACTION_OPENAPI ? print_openapi(tables, error) : check(settings, error)))
        return false;
    return fflush(stdout) == 0 || FAIL(error, ERROR_SYSTEM, "cannot write to standard output: %m");
}

int main(int argc, char **argv)
{
    struct tables tables = gather_tables();
    if (argc == 3 && strcmp(argv[1], WORKER_FLAG) == 0)
        return task_main(tables.tasks, argv[2], getenv(WORKER_ARGUMENTS));
    prepare_process();
    struct settings settings;
    enum action action = ACTION_SERVE;
    struct error error;
    int status = settings_load(&settings, argv, &action, &error);
    if (status == EXIT_SUCCESS && !run(action, &settings, argv, &tables, &error))
        status = EXIT_FAILURE;
    if (status != EXIT_SUCCESS)
        log_error("%s%s", error.message, status == EXIT_USAGE ? "; see spmvd --help" : "");
    return status;
}
