/* spmv backup */
#include "client/command/cli/command.h"
#include "client/command/transport/remote.h"
#include "store/files/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whether there is a file whose name is the first `length` bytes of the path and then `ending`. */
static bool has_sibling(const char *path, size_t length, const char *ending)
{
    char sibling[PATH_MAX + sizeof "-journal"];
    snprintf(sibling, sizeof sibling, "%.*s%s", (int)length, path, ending);
    return access(sibling, F_OK) == 0;
}

/* Replacing a daemon's own file would lose all that it writes from then on, and SQLite would apply a log that
 * is left beside the copy to it. */
static bool check_destination(const char *path, struct error *error)
{
    if (is_dash(path))
        return !isatty(STDOUT_FILENO) ||
               FAIL(error, ERROR_INVALID, "a backup is not for a terminal; name a file");
    char resolved[PATH_MAX];
    const char *real = realpath(path, resolved) ? resolved : path, *name = basename(real);
    bool in_use = has_sibling(real, strlen(real), "-wal") || has_sibling(real, strlen(real), "-journal") ||
                  (strcmp(name, "spmvd.db") == 0 && has_sibling(real, name - real, "lock"));
    if (in_use)
        return FAIL(error, ERROR_INVALID, "cannot write %s: it is a database in use; choose another name",
                    path);
    return file_check(path, NULL, error);
}

static bool run_backup(const struct invocation *invocation, struct error *error)
{
    const char *path = invocation->operands[0];
    int64_t bytes = 0;
    if (!check_destination(path, error) || !remote_require(error) ||
        !file_write_private(path, remote_download, &(struct download){"/v1/backup", &bytes}, error))
        return false;
    if (!invocation->quiet)
        say("copied a database of %s to %s", spell_bytes(bytes).text,
            is_dash(path) ? "standard output" : path);
    return true;
}

const struct subcommand backup_subcommand = {
    .name = "backup",
    ONE_OPERAND("FILE", "a file to write"),
    .options = OPTIONS(&quiet_option),
    .run = run_backup,
    .summary = "copy the running daemon's database",
    .description =
        "For root and the daemon's user. The copy is checked and consistent, holds every user's records, and "
        "so can be read by "
        "its owner alone. FILE appears whole or not at all, is compressed if it ends in .gz, "
        ".bz2, .xz or .zst, and "
        "is standard output if it is '-'. To restore it, stop the daemon, move spmvd.db and any "
        "spmvd.db-* files out "
        "of the state folder, and copy it there as spmvd.db.",
    .example = "spmv backup spmvd-monday.db",
};
