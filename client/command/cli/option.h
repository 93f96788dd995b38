/* An option is data: parsing, validation and help all follow from it. */
#ifndef SPMV_CLIENT_COMMAND_CLI_OPTION_H
#define SPMV_CLIENT_COMMAND_CLI_OPTION_H

#include "kernels/base/error.h"

#include <stddef.h>
#include <stdint.h>

struct command_option {
    const char *name;
    const char *placeholder; /* for its argument; NULL if it takes none */
    const char *help;
    /* Stores the argument in `field`. A failure is wrong usage. */
    bool (*take)(const struct command_option *option, const char *argument, void *field, struct error *error);
    size_t offset;            /* of the field, in the subcommand's own settings */
    bool shared;              /* the field is in struct invocation instead */
    int64_t least, most;      /* for numbers, both included */
    const char *const *words; /* for take_word, ending with NULL */
};

typedef bool option_taker(const struct command_option *option, const char *argument, void *field,
                          struct error *error);

option_taker take_flag;   /* bool */
option_taker take_text;   /* const char * */
option_taker take_int;    /* int */
option_taker take_count;  /* int64_t, also written as 1e6 */
option_taker take_number; /* double */
option_taker take_word;   /* int: the word's index */

/* NaN unless it is a number without a comma. */
double option_number(const char *text);

#endif
