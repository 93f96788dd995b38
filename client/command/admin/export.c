/* spmv export */
#include "client/command/cli/command.h"
#include "client/command/transport/remote.h"
#include "store/files/file.h"

static bool run_export(const struct invocation *invocation, struct error *error)
{
    const char *path = invocation->operands[0], *machine = invocation->common.machine;
    struct target target = {"/v1/export"};
    if (!target_add(&target, "machine", machine))
        return FAIL(error, ERROR_INVALID, "the machine's name is too long");
    int64_t bytes = 0;
    if (!remote_require(error) ||
        !file_write(path, NULL, remote_download, &(struct download){target.text, &bytes}, error))
        return false;
    if (!invocation->quiet)
        say("exported %s to %s", spell_bytes(bytes).text, is_dash(path) ? "standard output" : path);
    return true;
}

const struct subcommand export_subcommand = {
    .name = "export",
    ONE_OPERAND("FILE", "a file to write"),
    .options = OPTIONS(OWN("machine", "NAME", "a stored machine, in place of the daemon's own", take_text,
                           COMMON_FIELD(machine)),
                       &quiet_option),
    .run = run_export,
    .summary = "write a machine's twin, samples and model to one file",
    .description = "For administrators. The file is for 'spmv import' on another node, and holds no user's "
                   "own records. FILE appears whole or not at all, is compressed if it ends in .gz, .bz2, "
                   ".xz or .zst, and is standard output if it is '-'.",
    .example = "spmv export node7.spmv.zst",
};
