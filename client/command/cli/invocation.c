/* Parses a command line by its subcommand's descriptor. */
#include "client/command/cli/command.h"

#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "profiler/core/cost/advice.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static bool take_json(const struct command_option *option, const char *argument, void *field,
                      struct error *error)
{
    (void)option, (void)argument, (void)error;
    *(int *)field = OUTPUT_JSON;
    return true;
}

const struct command_option calls_option = {"calls",
                                            "N",
                                            "multiplies that will share one set-up (default: 1000)",
                                            take_count,
                                            SHARED_FIELD(calls),
                                            .most = CALLS_MAX};
const struct command_option threads_option = {"threads",
                                              "N",
                                              "the most threads to use (default: all of this job's)",
                                              take_int,
                                              SHARED_FIELD(threads),
                                              .most = THREADS_MAX};
const struct command_option kernel_option = {"kernel", "NAME",
                                             "force this kernel; parts of the name may be left out",
                                             take_text, SHARED_FIELD(kernel)};
const struct command_option reproducible_option = {
    "reproducible", NULL, "only kernels that all give the same bits", take_flag, SHARED_FIELD(reproducible)};
const struct command_option json_option = {"json", NULL, "print JSON", take_json, SHARED_FIELD(format)};
const struct command_option quiet_option = {"quiet", NULL, "only warnings and errors on standard error",
                                            take_flag, SHARED_FIELD(quiet)};
static const struct command_option help_option = {"help", NULL, "print this help", take_flag,
                                                  SHARED_FIELD(help)};

static bool take_url(const struct command_option *option, const char *argument, void *field,
                     struct error *error)
{
    return server_url_check(argument, error) && take_text(option, argument, field, error);
}

static const struct command_option *const *const server_options = OPTIONS(
    OWN("server", "URL", "ask the daemon at this address, not this host's", take_url,
        SHARED_FIELD(server.url)),
    OWN("token-file", "FILE", "holds the token for that server", take_text, SHARED_FIELD(server.token_file)),
    OWN("ca-file", "FILE", "the PEM certificates to trust for that server", take_text,
        SHARED_FIELD(server.ca_file)));

/* What getopt_long returns for an operand, and for the first option. */
enum { CODE_OPERAND = 1, CODE_FIRST_OPTION = 256 };

int subcommand_options(const struct subcommand *subcommand, const struct command_option *options[OPTIONS_MAX])
{
    const struct command_option *const *lists[] = {
        subcommand->options, subcommand->reads_matrices ? reading_options : NULL,
        subcommand_reach(subcommand) != REACH_NONE ? server_options : NULL};
    int count = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (int i = 0; lists[list] && lists[list][i] && count + 1 < OPTIONS_MAX; i++)
            options[count++] = lists[list][i];
    options[count++] = &help_option;
    return count;
}

static bool apply(struct invocation *invocation, const struct command_option *option, struct error *error)
{
    char *home = option->shared ? (char *)invocation : invocation->settings;
    return option->take(option, optarg, home + option->offset, error);
}

static bool add_operand(struct invocation *invocation, const char *operand, struct error *error)
{
    if (invocation->operand_count == invocation->subcommand->most_operands)
        return FAIL(error, ERROR_INVALID, "unexpected argument '%s'", operand);
    invocation->operands[invocation->operand_count++] = operand;
    return true;
}

static bool parse_words(struct invocation *invocation, int argc, char **argv, struct error *error)
{
    const struct command_option *options[OPTIONS_MAX];
    struct option accepted[OPTIONS_MAX + 1] = {0};
    for (int i = 0, count = subcommand_options(invocation->subcommand, options); i < count; i++)
        accepted[i] =
            (struct option){options[i]->name, options[i]->placeholder ? required_argument : no_argument, NULL,
                            CODE_FIRST_OPTION + i};

    /* The leading '-' lets options follow the file even under POSIXLY_CORRECT; ':' silences getopt. */
    while (!invocation->help && !(invocation->subcommand->runs_command && invocation->operand_count > 0)) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, "-:h", accepted, NULL);
        if (code == -1)
            break;
        if (code == ':')
            return FAIL(error, ERROR_INVALID, "%s needs a value", word);
        if (code == '?')
            return FAIL(error, ERROR_INVALID, "%s has no option '%s'", invocation->subcommand->name, word);
        if (!(code == CODE_OPERAND
                  ? add_operand(invocation, optarg, error)
                  : apply(invocation, code == 'h' ? &help_option : options[code - CODE_FIRST_OPTION], error)))
            return false;
    }
    for (; optind < argc && !invocation->help; optind++)
        if (!add_operand(invocation, argv[optind], error))
            return false;
    return true;
}

bool invocation_parse(struct invocation *invocation, const struct subcommand *subcommand, int argc,
                      char **argv, struct error *error)
{
    *invocation = (struct invocation){.subcommand = subcommand,
                                      .operands = calloc(argc, sizeof *invocation->operands),
                                      .settings = calloc(1, subcommand->settings_bytes + 1)};
    if (!invocation->operands || !invocation->settings)
        return fail_for_memory(error);
    if (!parse_words(invocation, argc, argv, error))
        return false;
    if (invocation->help)
        return true;
    if (invocation->operand_count < subcommand->fewest_operands)
        return FAIL(error, ERROR_INVALID, "%s needs %s", subcommand->name, subcommand->needs);
    if (subcommand->actions.rows &&
        !(invocation->action = action_find(subcommand->actions, invocation, error)))
        return false;
    return !subcommand->check || subcommand->check(invocation, error);
}

void invocation_free(struct invocation *invocation)
{
    free(invocation->operands);
    free(invocation->settings);
}

bool invocation_check_vector(const struct invocation *invocation, const char *path, struct error *error)
{
    return !path || strcmp(path, "-") != 0 || strcmp(invocation->operands[0], "-") != 0 ||
           FAIL(error, ERROR_INVALID, "the matrix and the vector cannot both come from standard input");
}
