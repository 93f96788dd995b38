/* spmv-links: measures what messages cost between the ranks that it is started on. */
#include "client/lib/daemon_client.h"
#include "client/mpi/links/links.h"
#include "profiler/json/fields.h"
#include "profiler/text/amount.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, MESSAGE_BYTES_MAX = 1 << 30 };

static const char help[] =
    "Usage: mpirun --bind-to core -n RANKS spmv-links [--size SIZE] [--local]\n"
    "\n"
    "Measures MPI's latency, and its bandwidth with 1 to N ranks receiving at once,\n"
    "at each level that the ranks span: within a socket, between sockets and between\n"
    "nodes. Prints them as a data sheet has them, and has the daemon on rank 0's node\n"
    "keep them in its twin, which is for administrators.\n"
    "\n"
    "Options:\n"
    "  --size SIZE   of the bandwidths' messages, from 1KiB to 1GiB (default: 256KiB)\n"
    "  --local       only print them\n"
    "  --help        show this\n";

struct settings {
    int message_bytes;
    bool local, help;
};

static bool take_size(const char *text, struct settings *settings, struct error *error)
{
    struct amount size;
    if (!text || !amount_parse(text, MEASURE_SIZE, &size, NULL) || size.factor ||
        size.value > MESSAGE_BYTES_MAX)
        return FAIL(error, ERROR_INVALID, "--size takes a size from 1KiB to 1GiB, not '%.40s'",
                    text ? text : "");
    settings->message_bytes = (int)size.value;
    return true;
}

static bool parse(char **word, struct settings *settings, struct error *error)
{
    bool valid = true;
    for (; valid && *word; word++) {
        if (strcmp(*word, "--local") == 0)
            settings->local = true;
        else if (strcmp(*word, "--help") == 0)
            settings->help = true;
        else if (strcmp(*word, "--size") == 0)
            valid = take_size(*++word, settings, error);
        else if (strncmp(*word, "--size=", strlen("--size=")) == 0)
            valid = take_size(strchr(*word, '=') + 1, settings, error);
        else
            valid = FAIL(error, ERROR_INVALID, "there is no option '%.40s'; --help lists them", *word);
    }
    return valid;
}

static void say(const char *text)
{
    fprintf(stderr, "spmv-links: %s\n", text);
}

static bool store(const struct site *site, const json_t *sheet, struct error *error)
{
    static const double patience_seconds = 60;
    struct daemon_client client;
    if (!daemon_client_open(&client)) {
        say("no daemon, so the figures are not kept");
        return true;
    }
    if (site->crowded || site->imagined)
        return FAIL(error, ERROR_INVALID, "the figures are not kept, since %s",
                    site->crowded ? "ranks had to share CPUs" : "the topology is not this machine's");
    struct error cause;
    json_t *answer =
        daemon_client_request(&client, "/v1/machine/communication", sheet, patience_seconds, &cause);
    if (!answer)
        return FAIL(error, cause.code, "the figures are not kept: %s", cause.message);
    json_decref(answer);
    fprintf(stderr, "spmv-links: kept by the daemon at %s\n", client.path);
    return true;
}

static bool report(const struct site *site, const struct settings *settings, struct error *error)
{
    if (site->crowded)
        say("warning: there are more ranks than CPUs, so these are the scheduler's speeds");
    else if (site->unbound)
        say("warning: the ranks are not bound to cores, so the figures will vary");
    json_t *json = with_member(json_object(), "communication", links_to_sheet(&site->links));
    bool printed =
        json && json_dumpf(json, stdout, JSON_INDENT(2)) == 0 && puts("") >= 0 && fflush(stdout) == 0;
    bool done = (printed || FAIL(error, ERROR_SYSTEM, "cannot print the figures: %m")) &&
                (settings->local || store(site, json_object_get(json, "communication"), error));
    json_decref(json);
    return done;
}

int main(int argc, char **argv)
{
    struct settings settings = {0};
    struct error error;
    bool understood = parse(argv + 1, &settings, &error);
    /* A login node may not let MPI start. */
    if (understood && settings.help)
        return fputs(help, stdout) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
    MPI_Init(&argc, &argv);
    struct site site = {0};
    MPI_Comm_rank(MPI_COMM_WORLD, &site.rank);
    bool done = understood && site_measure(&site, MPI_COMM_WORLD, settings.message_bytes, &error) &&
                site_agrees(&site, site.rank > 0 || report(&site, &settings, &error), &error);
    if (!done && site.rank == 0)
        say(error.message);
    site_free(&site);
    MPI_Finalize();
    return done ? EXIT_SUCCESS : understood ? EXIT_FAILURE : EXIT_USAGE;
}
