#include "profiler/options/option.h"

#include "profiler/text/number.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

double option_number(const char *text)
{
    return number_plain(text, strlen(text));
}

bool take_flag(const struct option_spec *option, const char *argument, void *field, struct error *error)
{
    (void)option;
    int word = 1;
    bool valid = !argument || !*argument ||
                 take_word(OWN("", .words = (const char *const[]){"false", "true", "0", "1", NULL}), argument,
                           &word, error);
    *(bool *)field = word % 2;
    return valid;
}

bool take_text(const struct option_spec *option, const char *argument, void *field, struct error *error)
{
    *(const char **)field = argument;
    return option->most == 0 || (double)strlen(argument) <= option->most ||
           FAIL(error, ERROR_INVALID, "takes up to %.0f bytes", option->most);
}

static bool take_in_range(const struct option_spec *option, const char *argument, bool whole, double *value,
                          struct error *error)
{
    *value = option_number(argument);
    return (*value >= option->least && *value <= option->most && (!whole || *value == trunc(*value))) ||
           FAIL(error, ERROR_INVALID, "takes a %snumber from %.16g to %.16g, not '%.80s'",
                whole ? "whole " : "", option->least, option->most, argument);
}

bool take_number(const struct option_spec *option, const char *argument, void *field, struct error *error)
{
    return take_in_range(option, argument, false, field, error);
}

/* Digits alone do not go through a double, which would round them. */
bool take_count(const struct option_spec *option, const char *argument, void *field, struct error *error)
{
    double value;
    if (!take_in_range(option, argument, true, &value, error))
        return false;
    char *end = NULL;
    errno = 0;
    int64_t digits = strtoll(argument, &end, 10);
    if (*end ? value >= UNBOUNDED : errno != 0)
        return TAKES(error, "a number below 2^63", argument);
    *(int64_t *)field = *end ? (int64_t)value : digits;
    return true;
}

bool take_int(const struct option_spec *option, const char *argument, void *field, struct error *error)
{
    int64_t count = 0;
    bool valid = take_count(option, argument, &count, error);
    *(int *)field = (int)count;
    return valid;
}

bool take_word(const struct option_spec *option, const char *argument, void *field, struct error *error)
{
    char choices[200] = "";
    for (int i = 0; option->words[i]; i++) {
        if (strcasecmp(argument, option->words[i]) == 0) {
            *(int *)field = i;
            return true;
        }
        size_t used = strlen(choices);
        const char *separator = option->words[i + 1] ? ", " : " or ";
        snprintf(choices + used, sizeof choices - used, "%s%s", i > 0 ? separator : "", option->words[i]);
    }
    return TAKES(error, choices, argument);
}
