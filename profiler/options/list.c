#include "profiler/options/list.h"

#include "profiler/json/fields.h"

#include <stdio.h>
#include <string.h>

static bool spells(const char *name, const char *given)
{
    while (*name && *name == (*given == '_' ? '-' : *given))
        name++, given++;
    return !*name && !*given;
}

const struct option_spec *options_find(const struct option_list *list, const char *name)
{
    for (int i = 0; i < list->count; i++) {
        const struct option_spec *option = list->at[i];
        if (spells(list->audience == FOR_API && option->api_name ? option->api_name : option->name, name))
            return option;
    }
    return NULL;
}

void options_add(struct option_list *list, const struct option_spec *const *table)
{
    for (; table && *table && list->count < OPTIONS_MAX; table++)
        if (((*table)->audience == FOR_BOTH || (*table)->audience == list->audience) &&
            !options_find(list, (*table)->name))
            list->at[list->count++] = *table;
}

struct option_name option_api_name(const struct option_spec *option)
{
    struct option_name name = {""};
    strncat(name.text, option->api_name ? option->api_name : option->name, sizeof name.text - 1);
    for (char *hyphen = name.text; (hyphen = strchr(hyphen, '-'));)
        *hyphen = '_';
    return name;
}

/* A stored upload has the readers' options with hyphens. */
const json_t *option_given(const struct option_spec *option, const json_t *given)
{
    const json_t *value = json_object_get(given, option_api_name(option).text);
    value = value ? value : json_object_get(given, option->name);
    return json_is_null(value) ? NULL : value;
}

static bool blame(const struct option_spec *option, enum option_audience audience, const char *cause,
                  struct error *error)
{
    return audience == FOR_COMMAND ? FAIL(error, ERROR_INVALID, "--%s %s", option->name, cause)
                                   : FAIL(error, ERROR_INVALID, "%s %s", option_api_name(option).text, cause);
}

static bool take_each(const struct option_spec *option, const char *argument, void *field,
                      struct error *error)
{
    for (const char *next = argument;; next++) {
        char item[256];
        int length = (int)strcspn(next, ",");
        if (length == 0)
            return FAIL(error, ERROR_INVALID, "has an empty item in '%.80s'", argument);
        snprintf(item, sizeof item, "%.*s", length, next);
        if (!option->take(option, item, field, error))
            return false;
        next += length;
        if (*next == '\0')
            return true;
    }
}

bool option_take(const struct option_spec *option, enum option_audience audience, const char *argument,
                 void *const homes[OPTION_HOMES], struct error *error)
{
    char *home = homes[option->home];
    struct error cause;
    return !home ||
           (option->takes_each ? take_each : option->take)(option, argument, home + option->offset, &cause) ||
           blame(option, audience, cause.message, error);
}

/* NULL with the cause. */
static json_t *value_of(const struct option_spec *option, const char *argument, const json_t *earlier,
                        struct error *cause)
{
    bool is_on = false;
    int64_t count = 0;
    int word = 0;
    error_set(cause, ERROR_NO_MEMORY, "does not fit in memory");
    if (!option->placeholder)
        return take_flag(option, argument, &is_on, cause) ? json_boolean(is_on) : NULL;
    if (option->take == take_count || option->take == take_int)
        return take_count(option, argument, &count, cause) ? json_integer(count) : NULL;
    if (option->take == take_word)
        return take_word(option, argument, &word, cause) ? json_string(option->words[word]) : NULL;
    if (option->take == take_text && !take_text(option, argument, &argument, cause))
        return NULL;
    json_t *text = text_to_json(argument);
    if (!text || !earlier || !option->is_list)
        return text;
    json_t *joined = json_sprintf("%s,%s", json_string_value(earlier), json_string_value(text));
    json_decref(text);
    return joined;
}

bool option_note(const struct option_spec *option, enum option_audience audience, const char *argument,
                 json_t *given, struct error *error)
{
    struct error cause;
    json_t *value = value_of(option, argument, option_given(option, given), &cause);
    return json_object_set_new(given, option_api_name(option).text, value) == 0 ||
           blame(option, audience, cause.message, error);
}

bool options_add_parameter(const struct option_list *list, const char *name, const char *text, json_t *given,
                           struct error *error)
{
    if (!*name && !text)
        return true; /* a stray "&" */
    const struct option_spec *option = options_find(list, name);
    if (!option)
        return FAIL(error, ERROR_INVALID, "this route has no parameter \"%.80s\"", name);
    return !option->is_list && option_given(option, given)
               ? blame(option, FOR_API, "is given twice", error)
               : option_note(option, FOR_API, text ? text : "", given, error);
}

bool options_check_needed(const struct option_list *list, const char *asker, const json_t *given,
                          struct error *error)
{
    for (int i = 0; i < list->count; i++) {
        const struct option_spec *option = list->at[i];
        if (option->needed && !option_given(option, given))
            return FAIL(error, ERROR_INVALID,
                        list->audience == FOR_API ? "%s needs %s, as in ?%s=%s"
                                                  : "%s needs %s, as in --%s %s",
                        asker, option->needed, option->name, option->example);
    }
    return true;
}

static bool take_json(const struct option_spec *option, const json_t *value, void *const homes[OPTION_HOMES],
                      struct error *error)
{
    char scalar[32] = "";
    if (option->placeholder ? option_is_numeric(option) && json_is_number(value) : json_is_boolean(value))
        json_dumpb(value, scalar, sizeof scalar - 1, JSON_ENCODE_ANY);
    else if (!json_is_string(value))
        return blame(option, FOR_API, "has the wrong type", error);
    return option_take(option, FOR_API, *scalar ? scalar : json_string_value(value), homes, error);
}

bool options_read(const struct option_list *list, const json_t *given, void *const homes[OPTION_HOMES],
                  struct error *error)
{
    bool valid = true;
    for (int i = 0; valid && i < list->count; i++) {
        const struct option_spec *option = list->at[i];
        const json_t *value = option_given(option, given);
        valid = !option->preset || option_take(option, list->audience, option->preset, homes, error);
        bool is_empty_list = option->is_list && json_is_string(value) && json_string_length(value) == 0;
        if (option->is_list && json_is_array(value))
            for (size_t item = 0; valid && item < json_array_size(value); item++)
                valid = take_json(option, json_array_get(value, item), homes, error);
        else if (value && (option->needed || !is_empty_list))
            valid = valid && take_json(option, value, homes, error);
    }
    return valid;
}
