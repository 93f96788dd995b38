/* The first operand of a subcommand that does several things, as in `spmv model show 3`. */
#ifndef SPMV_CLIENT_COMMAND_CLI_ACTION_H
#define SPMV_CLIENT_COMMAND_CLI_ACTION_H

#include "kernels/base/error.h"
#include "kernels/base/numbers.h"

#include <stddef.h>

struct invocation;

/* The first member of each row in a subcommand's own table of actions. */
struct action_usage {
    const char *name, *operands, *help;
};

struct action_table {
    const void *rows; /* the first is the default */
    size_t count, row_bytes;
};

#define ACTIONS(rows)                                                                                        \
    {                                                                                                        \
        rows, COUNT_OF(rows), sizeof *(rows)                                                                 \
    }

/* The row that the first operand names, or NULL with an error that lists the names. */
const void *action_find(struct action_table table, const struct invocation *invocation, struct error *error);

/* For a subcommand's help, from which the completion takes the names. */
void actions_print(struct action_table table);

/* Whether an operand can be the id of something that the daemon keeps. */
bool is_record_id(const char *operand);

#endif
