#include "client/command/cli/allowance.h"
#include "client/command/transport/remote.h"
#include "kernels/base/numbers.h"

#include <errno.h>
#include <spmvclient.h>
#include <stdlib.h>
#include <string.h>

const struct subcommand *const subcommand_table[] = {
    &info_subcommand,      &advise_subcommand,       &explain_subcommand,
    &bench_subcommand,     &multiply_subcommand,     &solve_subcommand,
    &kernels_subcommand,   &convert_subcommand,      &reorder_subcommand,
    &partition_subcommand, &partitions_subcommand,   &spy_subcommand,
    &generate_subcommand,  &train_subcommand,        &model_subcommand,
    &evaluate_subcommand,  &machine_subcommand,      &probe_subcommand,
    &observe_subcommand,   &observations_subcommand, &events_subcommand,
    &monitor_subcommand,   &history_subcommand,      &status_subcommand,
    &dashboard_subcommand, &token_subcommand,        &backup_subcommand,
    &export_subcommand,    &import_subcommand,       NULL};

enum reach subcommand_reach(const struct subcommand *subcommand)
{
    static const struct subcommand *const self_reliant[] = {
        &info_subcommand,    &multiply_subcommand, &solve_subcommand,
        &kernels_subcommand, &convert_subcommand,  &reorder_subcommand,
        &spy_subcommand,     &generate_subcommand, &events_subcommand};
    for (size_t i = 0; i < COUNT_OF(self_reliant); i++)
        if (subcommand == self_reliant[i])
            return REACH_NONE;
    return subcommand == &bench_subcommand || subcommand == &observe_subcommand ? REACH_ALIKE : REACH_ANY;
}

static bool choose_daemon(const struct invocation *invocation, struct error *error)
{
    enum reach reach = subcommand_reach(invocation->subcommand);
    if (invocation->subcommand == &evaluate_subcommand && invocation->operand_count > 0)
        reach = REACH_ALIKE;
    return reach == REACH_NONE ||
           (server_choose(&invocation->server, error) && (reach == REACH_ANY || remote_check_alike(error)));
}

/* These two make matrices of their own. Reading one caps the memory of the others. */
static bool run(const struct invocation *invocation, struct error *error)
{
    if (invocation->subcommand == &generate_subcommand || invocation->subcommand == &evaluate_subcommand)
        allowance_impose(invocation, NULL);
    return invocation->subcommand->run(invocation, error);
}

static int wrong_usage(const struct subcommand *subcommand, const struct error *error)
{
    say("%s", error->message);
    if (subcommand)
        fprintf(stderr, "Try 'spmv %s --help'.\n", subcommand->name);
    else
        fputs("Try 'spmv --help'.\n", stderr);
    return EXIT_USAGE;
}

static int run_subcommand(const struct subcommand *subcommand, int argc, char **argv, bool only_help)
{
    struct invocation invocation = {.help = only_help};
    struct error error;
    int status = EXIT_SUCCESS;
    if (!only_help && !invocation_parse(&invocation, subcommand, argc, argv, &error)) {
        status = wrong_usage(subcommand, &error);
    } else if (invocation.help) {
        help_subcommand(subcommand);
    } else if (!choose_daemon(&invocation, &error) || !run(&invocation, &error)) {
        allowance_blame(&error);
        say("%s", error.message);
        status = EXIT_FAILURE;
    }
    invocation_free(&invocation);
    return status;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        help_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("spmv %s\n", spmv_version());
        return EXIT_SUCCESS;
    }
    bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        help_overview(stdout);
        return EXIT_SUCCESS;
    }
    const char *name = argv[help ? 2 : 1];
    for (int i = 0; subcommand_table[i]; i++)
        if (strcmp(subcommand_table[i]->name, name) == 0)
            return run_subcommand(subcommand_table[i], argc - 1, argv + 1, help);
    struct error error;
    error_set(&error, ERROR_INVALID,
              name[0] == '-' ? "a command must come before '%s'" : "unknown command '%s'", name);
    return wrong_usage(NULL, &error);
}

int main(int argc, char **argv)
{
    int status = dispatch(argc, argv);
    if (status != EXIT_SUCCESS)
        return status;
    /* NFS may report a full disk only when the file is closed. */
    bool failed = ferror(stdout);
    if (fclose(stdout) != 0 || failed) {
        say("cannot write the output: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
