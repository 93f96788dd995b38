#include "daemon/http/query.h"

#include "profiler/json/fields.h"
#include "profiler/text/number.h"
#include "store/matrix/read_options.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* -1 unless it is a whole number. Digits alone do not go through a double, which would round them. */
static int64_t whole_number(const char *text)
{
    if (text[0] < '0' || text[0] > '9')
        return -1;
    char *end = NULL;
    errno = 0;
    long long count = strtoll(text, &end, 10);
    if (!*end)
        return errno ? -1 : count;
    double value = -1;
    enum number_form form = number_parse(text, strlen(text), &value);
    bool whole = (form == NUMBER_PLAIN || form == NUMBER_POINT) && value == trunc(value) && value < 0x1p63;
    return whole ? (int64_t)value : -1;
}

static bool parse_count(const struct parameter *parameter, const char *text, json_t **value,
                        struct error *error)
{
    int64_t count = whole_number(text);
    if (count < 0 || count > parameter->maximum)
        return FAIL(error, ERROR_INVALID, "%s must be a whole number from 0 to %" PRId64, parameter->name,
                    parameter->maximum);
    *value = json_integer(count);
    return true;
}

static bool parse_flag(const struct parameter *parameter, const char *text, json_t **value,
                       struct error *error)
{
    bool on = !*text || strcmp(text, "1") == 0 || strcmp(text, "true") == 0;
    if (!on && strcmp(text, "0") != 0 && strcmp(text, "false") != 0)
        return FAIL(error, ERROR_INVALID, "%s must be true, false, 1 or 0", parameter->name);
    *value = json_boolean(on);
    return true;
}

static bool parse_value(const struct parameter *parameter, const char *text, json_t **value,
                        struct error *error)
{
    if (parameter->kind == PARAMETER_COUNT)
        return parse_count(parameter, text, value, error);
    if (parameter->kind == PARAMETER_FLAG)
        return parse_flag(parameter, text, value, error);
    *value = text_to_json(text);
    return true;
}

static bool add_once(json_t *object, const char *name, json_t *value, struct error *error)
{
    if (json_object_get(object, name)) {
        json_decref(value);
        return FAIL(error, ERROR_INVALID, "%s is given twice", name);
    }
    return json_object_set_new(object, name, value) == 0 ||
           FAIL(error, ERROR_NO_MEMORY, "out of memory for the query");
}

static bool add_to_list(json_t *query, const char *name, const char *text, struct error *error)
{
    const char *earlier = json_string_value(json_object_get(query, name));
    char *joined = NULL;
    if (asprintf(&joined, "%s%s%s", earlier ? earlier : "", earlier ? "," : "", text) < 0)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the query");
    json_t *value = text_to_json(joined);
    free(joined);
    json_object_del(query, name);
    return add_once(query, name, value, error);
}

/* It is only checked here; a worker applies it. */
static bool add_reading(json_t *query, const char *group, const char *name, const char *text,
                        struct error *error)
{
    const struct read_option *option = read_option_find(name);
    struct error cause;
    if (!option->parse(&(struct read_options){0}, text, &cause))
        return FAIL(error, ERROR_INVALID, "%s %s", name, cause.message);
    return (json_object_get(query, group) || add_once(query, group, json_object(), error)) &&
           add_once(json_object_get(query, group), option->name, text_to_json(text), error);
}

static bool is_named(const struct parameter *parameter, const char *name)
{
    if (parameter->kind != PARAMETER_READING)
        return strcmp(parameter->name, name) == 0;
    const struct read_option *option = read_option_find(name);
    return option && !option->local;
}

bool query_add(json_t *query, const struct parameter *known, const char *name, const char *text,
               struct error *error)
{
    if (!*name && !text)
        return true; /* a stray "&" */
    const struct parameter *parameter = known;
    while (parameter && parameter->name && !is_named(parameter, name))
        parameter++;
    if (!parameter || !parameter->name)
        return FAIL(error, ERROR_INVALID, "this route has no parameter \"%.80s\"", name);
    text = text ? text : "";
    if (parameter->kind == PARAMETER_READING)
        return add_reading(query, parameter->name, name, text, error);
    if (parameter->kind == PARAMETER_LIST)
        return add_to_list(query, name, text, error);
    json_t *value = NULL;
    return parse_value(parameter, text, &value, error) && add_once(query, name, value, error);
}
