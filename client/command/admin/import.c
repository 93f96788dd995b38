/* spmv import */
#include "client/command/cli/command.h"
#include "client/command/cli/table.h"
#include "client/command/transport/remote.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

struct import_settings {
    const char *name;
};

static void print_import(const json_t *answer)
{
    struct phrase machine = member_text(answer, "machine");
    bool for_host = strcmp(member_text(answer, "origin").text, "host") == 0;
    int64_t model = member_integer(answer, "model");
    if (for_host)
        print_fact("Machine", "%s, the daemon's own, since it is like the exported one", machine.text);
    else
        print_fact("Machine", "stored as %s, for --machine %s", machine.text, machine.text);
    print_fact("Processor", "%s", member_text(answer, "cpu_model").text);
    print_fact("Samples", "%s, of which %s new", spell_count(member_integer(answer, "samples")).text,
               spell_count(member_integer(answer, "new_samples")).text);
    if (model)
        print_fact("Model", "version %" PRId64 ", %s", model,
                   for_host ? "served from now on" : "for that machine alone");
    else
        print_fact("Model", "none imported");
}

/* The daemon does not know the file's name. */
static bool fail_by_name(const char *name, struct error *error)
{
    static const char stand_in[] = "upload: ";
    struct error cause = *error;
    bool is_named = strncmp(cause.message, stand_in, strlen(stand_in)) == 0;
    return FAIL(error, cause.code, "cannot import %s: %s", name,
                cause.message + (is_named ? strlen(stand_in) : 0));
}

static bool run_import(const struct invocation *invocation, struct error *error)
{
    const char *path = invocation->operands[0],
               *name = ((const struct import_settings *)invocation->settings)->name;
    struct target target = {"/v1/import"};
    if (name && !target_add(&target, "name", name))
        return FAIL(error, ERROR_INVALID, "the machine's name is too long");
    struct daemon_client client;
    if (!remote_open(&client, error))
        return false;
    bool is_piped = strcmp(path, "-") == 0;
    int file = is_piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot open %s: %m", path);
    json_t *answer = remote_upload(&client, target.text, file, error);
    if (!is_piped)
        close(file);
    if (!answer)
        return fail_by_name(is_piped ? "standard input" : path, error);
    const json_t *warnings = json_object_get(answer, "warnings");
    for (size_t i = 0; json_is_string(json_array_get(warnings, i)); i++)
        say("warning: %s", json_string_value(json_array_get(warnings, i)));
    if (invocation->format == OUTPUT_JSON)
        return print_json(answer, error);
    print_import(answer);
    json_decref(answer);
    return true;
}

const struct subcommand import_subcommand = {
    .name = "import",
    .operands = "FILE",
    .needs = "a file from 'spmv export'",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = OPTIONS(OWN("name", "NAME", "store it under this name, even if it is like this host",
                           take_text, offsetof(struct import_settings, name)),
                       &json_option),
    .settings_bytes = sizeof(struct import_settings),
    .run = run_import,
    .summary = "give the daemon an exported twin, samples and model",
    .description =
        "For administrators. A daemon on a like machine takes them as its own, and needs no training. Any "
        "other stores them under the machine's name, for 'spmv advise --machine'. All of the file is taken "
        "or none, and taking it again adds nothing. It may be compressed, and '-' is standard input.",
    .example = "spmv import node7.spmv.zst --name compute",
};
