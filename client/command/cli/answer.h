/* Shows what a daemon has answered. */
#ifndef SPMV_CLIENT_COMMAND_CLI_ANSWER_H
#define SPMV_CLIENT_COMMAND_CLI_ANSWER_H

#include "client/command/cli/command.h"
#include "client/command/cli/table.h"
#include "client/command/transport/remote.h"

/* As JSON if that was asked for, and otherwise by `print`, if there is one. Takes over `answer`. If that is
 * NULL, fails with the error that its request left. */
bool answer_show(const struct invocation *invocation, json_t *answer, void (*print)(const json_t *answer),
                 struct error *error);

/* One page of the list in the member `name`, and how to get the next. */
void answer_print_page(const json_t *answer, const char *name, const struct table_column *columns,
                       table_filler *fill);

#endif
