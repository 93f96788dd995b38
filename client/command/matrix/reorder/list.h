/* Options whose argument is a list with commas, such as the orderings that spy and bench compare. */
#ifndef SPMV_CLIENT_COMMAND_MATRIX_REORDER_LIST_H
#define SPMV_CLIENT_COMMAND_MATRIX_REORDER_LIST_H

#include "client/command/cli/option.h"
#include "profiler/matrices/reorder/reorder.h"

/* Calls `take` with each item. */
bool take_each(option_taker *take, const struct command_option *option, const char *argument, void *field,
               struct error *error);

/* In the order given, each once. */
struct ordering_list {
    int count;
    enum reorder_method methods[REORDER_METHOD_COUNT];
};

option_taker take_orderings; /* struct ordering_list */

/* The list, or "none" alone if it is empty. Fails if the build lacks one of them. */
bool ordering_list_resolve(const struct ordering_list *given, struct ordering_list *list,
                           struct error *error);

/* The part of a subcommand's help that describes them. */
void help_orderings(void);

#endif
