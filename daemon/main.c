/* spmvd. life.c starts and stops it; a request goes from http.c through the table in routes.c to its handler.
 */
#include "daemon/about.h"
#include "daemon/config/print.h"
#include "daemon/life.h"
#include "daemon/log.h"
#include "daemon/tasks/tasks.h"
#include "daemon/workers.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    struct workers workers = {0};
    bool usable = tls_load(&tls, settings->tls_certificate, settings->tls_key, error) &&
                  workers_confine(&workers, settings->worker_cpus, error);
    tls_free(&tls);
    if (usable)
        settings_print(settings);
    return usable;
}

static bool run(enum errand errand, struct settings *settings, char **argv, struct error *error)
{
    if (errand == ERRAND_SERVE)
        return life_run(settings, argv, error);
    if (errand == ERRAND_HELP)
        settings_print_help();
    else if (errand == ERRAND_VERSION)
        printf("spmvd %s\n", daemon_version);
    else if (!check(settings, error))
        return false;
    return fflush(stdout) == 0 || FAIL(error, ERROR_SYSTEM, "cannot write to standard output: %m");
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], WORKER_FLAG) == 0)
        return task_main(argv[2], getenv(WORKER_ARGUMENTS));
    prepare_process();
    struct settings settings;
    enum errand errand = ERRAND_SERVE;
    struct error error;
    int status = settings_load(&settings, argv, &errand, &error);
    if (status == EXIT_SUCCESS && !run(errand, &settings, argv, &error))
        status = EXIT_FAILURE;
    if (status != EXIT_SUCCESS)
        log_error("%s%s", error.message, status == EXIT_USAGE ? "; see spmvd --help" : "");
    return status;
}
