/* spmv import */
#include "client/command/cli/answer.h"

#include <inttypes.h>
#include <string.h>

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
    print_fact("Samples", "%s, of which %s new", member_count(answer, "samples").text,
               member_count(answer, "new_samples").text);
    if (model)
        print_fact("Model", "version %" PRId64 ", %s", model,
                   for_host ? "served from now on" : "for that machine alone");
    else
        print_fact("Model", "none imported");
}

static bool run_import(const struct invocation *invocation, struct error *error)
{
    const char *path = invocation->operands[0],
               *name = ((const struct import_settings *)invocation->settings)->name;
    struct target target = {"/v1/import"};
    if (!target_add(&target, "name", name))
        return FAIL(error, ERROR_INVALID, "the machine's name is too long");
    if (!remote_require(error))
        return false;
    struct error cause;
    json_t *answer = remote_upload(target.text, path, &cause);
    if (!answer)
        return FAIL(error, cause.code, "cannot import %s", cause.message);
    const json_t *warnings = json_object_get(answer, "warnings");
    for (size_t i = 0; json_is_string(json_array_get(warnings, i)); i++)
        say("warning: %s", json_string_value(json_array_get(warnings, i)));
    return answer_show(invocation, answer, print_import, error);
}

const struct subcommand import_subcommand = {
    .name = "import",
    ONE_OPERAND("FILE", "a file from 'spmv export'"),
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
