/* The options of one subcommand, route or job, and the JSON object of those that were given. */
#ifndef SPMV_PROFILER_OPTIONS_LIST_H
#define SPMV_PROFILER_OPTIONS_LIST_H

#include "profiler/options/option.h"

#include <jansson.h>

enum { OPTIONS_MAX = 48 };

struct option_list {
    enum option_audience audience;
    int count;
    const struct option_spec *at[OPTIONS_MAX];
};

/* Adds those of a table that are for the list's audience, and whose names are new. Accepts NULL. */
void options_add(struct option_list *list, const struct option_spec *const *table);

/* NULL if there is none. Hyphens and underscores are alike. */
const struct option_spec *options_find(const struct option_list *list, const char *name);

struct option_name {
    char text[32];
};

/* As a parameter, or a member of JSON. */
struct option_name option_api_name(const struct option_spec *option);

/* Its value in that object, or NULL. */
const json_t *option_given(const struct option_spec *option, const json_t *given);

/* Takes an argument into the option's field, unless its home is NULL. A failure names the option as the
 * audience spells it. */
bool option_take(const struct option_spec *option, enum option_audience audience, const char *argument,
                 void *const homes[OPTION_HOMES], struct error *error);

/* Sets the option's member of `given`: a boolean for a switch, an integer for a count, and otherwise text.
 * Fails if it is no such boolean or count, none of the option's words, or too long. */
bool option_note(const struct option_spec *option, enum option_audience audience, const char *argument,
                 json_t *given, struct error *error);

/* Notes one parameter of a query. `text` is NULL for a name with no "=". An unknown name is an error, so that
 * a misspelling cannot pass for a default. */
bool options_add_parameter(const struct option_list *list, const char *name, const char *text, json_t *given,
                           struct error *error);

/* Fails, in the name of `asker`, if one that is needed is not given. */
bool options_check_needed(const struct option_list *list, const char *asker, const json_t *given,
                          struct error *error);

/* Takes each option's preset, and then its member of `given`, which may be NULL and must outlive the fields.
 * Other members are ignored. */
bool options_read(const struct option_list *list, const json_t *given, void *const homes[OPTION_HOMES],
                  struct error *error);

#endif
