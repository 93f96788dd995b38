#include "profiler/machine/twin/sheet_fields.h"

#include <string.h>

struct fields sheet_open_part(const json_t *json, const char *what, const char *known, struct error *error)
{
    struct fields fields = fields_open(json, what, error);
    json_t *object = (json_t *)json;
    for (void *at = json_object_iter(object); at && !fields.failed; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        char word[48];
        snprintf(word, sizeof word, " %.40s ", name);
        if (strchr(name, ' ') || !strstr(known, word))
            fields.failed = !FAIL(error, ERROR_INVALID, "%s has no member \"%.40s\"; it can have%.*s", what,
                                  name, (int)strlen(known) - 1, known);
    }
    return fields;
}

static bool parse_member(const json_t *member, enum measure measure, struct amount *amount,
                         struct error *error)
{
    *amount = (struct amount){.value = json_number_value(member)};
    if (json_is_number(member))
        return amount_check(amount->value, measure, error);
    if (!json_is_string(member))
        return FAIL(error, ERROR_INVALID, "must be a number or a string");
    return amount_parse(json_string_value(member), measure, amount, error) &&
           (!amount->factor || FAIL(error, ERROR_INVALID, "cannot be a factor in a data sheet"));
}

struct quantity sheet_amount(struct fields *fields, const char *name, enum measure measure)
{
    const json_t *member = fields_member(fields, name);
    struct amount amount;
    struct error cause;
    if (member && parse_member(member, measure, &amount, &cause))
        return quantity_of(amount.value, amount.estimated ? BASIS_ESTIMATED : BASIS_STATED);
    if (member)
        fields->failed = !FAIL(fields->error, ERROR_INVALID, "\"%s\" %s", name, cause.message);
    return quantity_absent("the data sheet does not state it");
}

bool sheet_fail_in(const char *part, int place, struct error *error)
{
    struct error cause = *error;
    return place ? FAIL(error, cause.code, "in entry %d of \"%s\": %s", place, part, cause.message)
                 : FAIL(error, cause.code, "in \"%s\": %s", part, cause.message);
}
