#include "client/command/cli/option.h"

#include "profiler/text/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

double option_number(const char *text)
{
    double value = NAN;
    enum number_form form = number_parse(text, strlen(text), &value);
    return form == NUMBER_PLAIN || form == NUMBER_POINT ? value : NAN;
}

bool take_flag(const struct command_option *option, const char *argument, void *field, struct error *error)
{
    (void)option, (void)argument, (void)error;
    *(bool *)field = true;
    return true;
}

bool take_text(const struct command_option *option, const char *argument, void *field, struct error *error)
{
    (void)option, (void)error;
    *(const char **)field = argument;
    return true;
}

static bool take_in_range(const struct command_option *option, const char *argument, bool whole,
                          double *value, struct error *error)
{
    *value = option_number(argument);
    bool in_range = *value >= (double)option->least && *value <= (double)option->most && *value < 0x1p63;
    return (in_range && (!whole || *value == trunc(*value))) ||
           FAIL(error, ERROR_INVALID, "--%s takes a %snumber from %" PRId64 " to %" PRId64 ", not '%s'",
                option->name, whole ? "whole " : "", option->least, option->most, argument);
}

bool take_number(const struct command_option *option, const char *argument, void *field, struct error *error)
{
    return take_in_range(option, argument, false, field, error);
}

bool take_count(const struct command_option *option, const char *argument, void *field, struct error *error)
{
    double value;
    if (!take_in_range(option, argument, true, &value, error))
        return false;
    *(int64_t *)field = (int64_t)value;
    return true;
}

bool take_int(const struct command_option *option, const char *argument, void *field, struct error *error)
{
    double value;
    if (!take_in_range(option, argument, true, &value, error))
        return false;
    *(int *)field = (int)value;
    return true;
}

bool take_word(const struct command_option *option, const char *argument, void *field, struct error *error)
{
    char choices[200] = "";
    for (int i = 0; option->words[i]; i++) {
        if (strcmp(argument, option->words[i]) == 0) {
            *(int *)field = i;
            return true;
        }
        size_t used = strlen(choices);
        const char *separator = option->words[i + 1] ? ", " : " or ";
        snprintf(choices + used, sizeof choices - used, "%s%s", i > 0 ? separator : "", option->words[i]);
    }
    return FAIL(error, ERROR_INVALID, "--%s takes %s, not '%s'", option->name, choices, argument);
}
