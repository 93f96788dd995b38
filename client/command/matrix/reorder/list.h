/* The orderings that spy and bench compare, as an option. */
#ifndef SPMV_CLIENT_COMMAND_MATRIX_REORDER_LIST_H
#define SPMV_CLIENT_COMMAND_MATRIX_REORDER_LIST_H

#include "profiler/matrices/reorder/reorder.h"
#include "profiler/options/option.h"

/* In the order given, each once. */
struct ordering_list {
    int count;
    enum reorder_method methods[REORDER_METHOD_COUNT];
};

option_taker take_ordering; /* adds to a struct ordering_list */

/* The list, or "none" alone if it is empty. Fails if the build lacks one of them. */
bool ordering_list_resolve(const struct ordering_list *given, struct ordering_list *list,
                           struct error *error);

/* The part of a subcommand's help that describes them. */
void help_orderings(void);

#endif
