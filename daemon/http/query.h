/* Query parameters, checked against the list that each route gives. */
#ifndef SPMV_DAEMON_HTTP_QUERY_H
#define SPMV_DAEMON_HTTP_QUERY_H

#include "kernels/base/error.h"

#include <jansson.h>
#include <stdint.h>

enum parameter_kind {
    PARAMETER_COUNT, /* also written as 1e6 */
    PARAMETER_FLAG,
    PARAMETER_TEXT,
    PARAMETER_LIST,    /* a text that may be repeated; the repeats are joined with commas */
    PARAMETER_READING, /* stands for the readers' options, whose texts are gathered in an object of its name
                        */
};

struct parameter {
    const char *name; /* NULL ends a list */
    enum parameter_kind kind;
    int64_t maximum; /* of a count */
};

/* Adds one parameter to `query` as a JSON value of its kind. `text` is NULL for a name with no "=". An
 * unknown name is an error, so that a misspelling cannot pass for a default. `known` may be NULL. */
bool query_add(json_t *query, const struct parameter *known, const char *name, const char *text,
               struct error *error);

#endif
