/* Parses a command line by its subcommand's descriptor. */
#include "client/command/cli/command.h"
#include "client/command/cli/output.h"

#include <getopt.h>
#include <stdlib.h>

static bool take_json(const struct option_spec *option, const char *argument, void *field,
                      struct error *error)
{
    (void)option, (void)argument, (void)error;
    *(int *)field = OUTPUT_JSON;
    return true;
}

const struct option_spec kernel_option = {"kernel", "NAME",
                                          "force this kernel; parts of the name may be left out", take_text,
                                          COMMON_FIELD(kernel)};
const struct option_spec json_option = {"json", NULL, "print JSON", take_json, INVOCATION_FIELD(format)};
const struct option_spec quiet_option = {"quiet", NULL, "only warnings and errors on standard error",
                                         take_flag, INVOCATION_FIELD(quiet)};
static const struct option_spec help_option = {"help", NULL, "print this help", take_flag,
                                               INVOCATION_FIELD(help)};

static bool take_url(const struct option_spec *option, const char *argument, void *field, struct error *error)
{
    struct error cause;
    return server_url_check(argument, &cause) ? take_text(option, argument, field, error)
                                              : FAIL(error, ERROR_INVALID, "is refused: %s", cause.message);
}

static const struct option_spec *const *const server_options =
    OPTIONS(OWN("server", "URL", "ask the daemon at this address, not this host's", take_url,
                INVOCATION_FIELD(server.url)),
            OWN("token-file", "FILE", "holds the token for that server", take_text,
                INVOCATION_FIELD(server.token_file)),
            OWN("ca-file", "FILE", "the PEM certificates to trust for that server", take_text,
                INVOCATION_FIELD(server.ca_file)));

/* What getopt_long returns for an operand, and for the first option. */
enum { CODE_OPERAND = 1, CODE_FIRST_OPTION = 256 };

struct option_list subcommand_options(const struct subcommand *subcommand)
{
    struct option_list list = {.audience = FOR_COMMAND};
    for (size_t i = 0; i < COUNT_OF(subcommand->questions) && subcommand->questions[i]; i++)
        options_add_question(&list, subcommand->questions[i]);
    options_add(&list, subcommand->options);
    options_add(&list, subcommand->reads_matrices || subcommand->forwards_reading ? reading_options : NULL);
    options_add(&list, subcommand->reads_matrices ? OPTIONS(&read_memory_option) : NULL);
    options_add(&list, subcommand_reach(subcommand) != REACH_NONE ? server_options : NULL);
    options_add(&list, OPTIONS(&help_option));
    return list;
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
    struct option_list options = subcommand_options(invocation->subcommand);
    void *homes[OPTION_HOMES] = {invocation->settings, &invocation->common, &invocation->reading, invocation};
    if (!options_read(&options, NULL, homes, error))
        return false;
    struct option accepted[OPTIONS_MAX + 1] = {0};
    for (int i = 0; i < options.count; i++)
        accepted[i] =
            (struct option){options.at[i]->name, options.at[i]->placeholder ? required_argument : no_argument,
                            NULL, CODE_FIRST_OPTION + i};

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
        const struct option_spec *option =
            code >= CODE_FIRST_OPTION ? options.at[code - CODE_FIRST_OPTION] : &help_option;
        if (code == CODE_OPERAND
                ? !add_operand(invocation, optarg, error)
                : !option_take(option, FOR_COMMAND, optarg, homes, error) ||
                      !option_note(option, FOR_COMMAND, optarg, invocation->common.given, error))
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
                                      .settings = calloc(1, subcommand->settings_bytes + 1),
                                      .common.given = json_object()};
    if (!invocation->operands || !invocation->settings || !invocation->common.given)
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
    struct option_list first = {.audience = FOR_COMMAND};
    options_add(&first, subcommand->questions[0] ? subcommand->questions[0]->options : NULL);
    return options_check_needed(&first, subcommand->name, invocation->common.given, error) &&
           common_check(&invocation->common, error) &&
           (!subcommand->check || subcommand->check(invocation, error));
}

void invocation_free(struct invocation *invocation)
{
    free(invocation->operands);
    free(invocation->settings);
    json_decref(invocation->common.given);
}

bool invocation_check_vector(const struct invocation *invocation, const char *path, struct error *error)
{
    return !is_dash(path) || !is_dash(invocation->operands[0]) ||
           FAIL(error, ERROR_INVALID, "the matrix and the vector cannot both come from standard input");
}
