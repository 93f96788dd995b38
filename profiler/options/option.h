/* An option is data. A flag with its help, a query parameter with its OpenAPI entry, and a member of a job's
 * settings all follow from it. */
#ifndef SPMV_PROFILER_OPTIONS_OPTION_H
#define SPMV_PROFILER_OPTIONS_OPTION_H

#include "kernels/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* The struct that holds an option's field. */
enum option_home {
    HOME_SETTINGS,   /* those of the one question or subcommand */
    HOME_COMMON,     /* struct common_options */
    HOME_READING,    /* struct read_options */
    HOME_INVOCATION, /* the command's */
    HOME_NONE,       /* it is only noted in JSON */
    OPTION_HOMES
};

enum option_audience { FOR_BOTH, FOR_COMMAND, FOR_API };

struct option_spec;

/* Stores the argument in `field`. Fails with what follows the option's name: "takes 0 or 1, not '2'". */
typedef bool option_taker(const struct option_spec *option, const char *argument, void *field,
                          struct error *error);

struct option_spec {
    const char *name;        /* with hyphens, for which the API writes underscores */
    const char *placeholder; /* for its argument; NULL for a switch */
    const char *help;
    option_taker *take;
    size_t offset; /* of the field in its home */
    enum option_home home;
    double least, most;       /* of a number, both included; `most` also bounds the bytes of a text */
    const char *const *words; /* that it takes, ending with NULL */
    const char *preset;       /* is taken before anything that is given; otherwise the field starts at zero */
    const char *needed;       /* if it must be given, what to ask for: "the number of parts" */
    const char *example;      /* of an argument */
    bool is_list;             /* repeats add up, as if joined by commas */
    bool takes_each;          /* `take` is called with each item between commas */
    enum option_audience audience;
    const char *api_name, *api_help; /* where those above will not do */
};

#define UNBOUNDED 0x1p63

/* A table: OPTIONS(&some_option, OWN("name", "VALUE", "help", take_text, offsetof(struct settings, field))).
 */
#define OWN(option_name, ...) (&(const struct option_spec){.name = option_name, __VA_ARGS__})
#define OPTIONS(...) ((const struct option_spec *const[]){__VA_ARGS__, NULL})

option_taker take_flag;   /* bool, from true, false, 1 or 0; no argument means true */
option_taker take_text;   /* const char *, which points to the argument */
option_taker take_int;    /* int */
option_taker take_count;  /* int64_t, also written as 1e6 */
option_taker take_number; /* double */
option_taker take_word;   /* int: the word's index, whatever its case */

static inline bool option_is_numeric(const struct option_spec *option)
{
    return option->take == take_count || option->take == take_int || option->take == take_number;
}

/* The usual failure of a taker. */
#define TAKES(error, what, argument) FAIL(error, ERROR_INVALID, "takes %s, not '%.80s'", what, argument)

/* NaN unless it is a number without a comma. */
double option_number(const char *text);

#endif
