/* Twins that come from outside the daemon's store, and the names that they may take in it. */
#include "profiler/machine/twin/sheet.h"

#include "profiler/text/embedded.h"

#include <ctype.h>
#include <string.h>

/* A name is one segment of a URL. */
enum { STORED_NAME_MAX = 39 };

extern const struct embedded_file embedded_sheets[];

void twin_detach(struct twin *twin)
{
    twin->local = false;
    if (twin->origin == TWIN_HOST)
        twin->origin = TWIN_STORED;
}

void twin_rename(struct twin *twin, const char *name)
{
    if (name != twin->name)
        snprintf(twin->name, sizeof twin->name, "%s", name);
    if (twin->origin == TWIN_DATA_SHEET || twin->origin == TWIN_WHAT_IF)
        snprintf(twin->key, sizeof twin->key, "%s: %s", twin_origin_names[twin->origin], twin->name);
}

bool twin_import(const json_t *json, const char *name, struct twin *twin, struct error *error)
{
    bool saved = json_object_get(json, "memory_levels");
    if (!(saved ? twin_from_json(json, twin, error) : twin_from_sheet(json, twin, error)))
        return false;
    twin_detach(twin);
    twin_rename(twin, *twin->name ? twin->name : name);
    return twin->graph.count > 0 || twin_lay_out(twin, error);
}

bool twin_import_text(const char *text, size_t bytes, const char *name, struct twin *twin,
                      struct error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = bytes >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    *twin = (struct twin){0};
    json_error_t cause;
    json_auto_t *json = json_loadb(text + skipped, bytes - skipped, JSON_REJECT_DUPLICATES, &cause);
    if (!json)
        return FAIL(error, ERROR_INVALID, "line %d is not JSON in UTF-8: %s", cause.line, cause.text);
    return twin_import(json, name, twin, error);
}

static bool read_example(int place, struct twin *twin, struct error *error)
{
    const struct embedded_file *sheet = &embedded_sheets[place];
    return twin_import_text(sheet->text, sheet->bytes, sheet->name, twin, error);
}

json_t *with_examples(json_t *list)
{
    for (int place = 0; embedded_sheets[place].name; place++) {
        struct twin twin;
        struct error error;
        list =
            with_element(list, read_example(place, &twin, &error) ? twin_to_json(&twin, TWIN_BRIEF) : NULL);
        twin_free(&twin);
    }
    return list;
}

/* Its place, or -1. */
static int find_example(const char *name)
{
    for (int place = 0; embedded_sheets[place].name; place++)
        if (strcasecmp(name, embedded_sheets[place].name) == 0)
            return place;
    return -1;
}

bool twin_example(const char *name, struct twin *twin, struct error *error)
{
    *twin = (struct twin){0};
    int place = find_example(name);
    return place >= 0
               ? read_example(place, twin, error)
               : FAIL(error, ERROR_NOT_APPLICABLE,
                      "there is no machine named '%.80s'; 'spmv machine list' shows those there are", name);
}

bool twin_name_check(const char *name, struct error *error)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    size_t length = strspn(name, allowed);
    const char *suffix = strrchr(name, '.');
    if (name[length] || length > STORED_NAME_MAX || !isalnum((unsigned char)*name) ||
        (suffix && strcasecmp(suffix, ".json") == 0))
        return FAIL(
            error, ERROR_INVALID,
            "a machine's name is up to %d letters, digits, '.', '_' and '-', starts with a letter or digit "
            "and does not end in .json, unlike '%.80s'",
            STORED_NAME_MAX, name);
    if (strcmp(name, TWIN_HOST_NAME) == 0 || strcmp(name, "all") == 0 ||
        strncmp(name, TWIN_EARLIER_PREFIX, strlen(TWIN_EARLIER_PREFIX)) == 0)
        return FAIL(error, ERROR_NOT_APPLICABLE, "the name '%s' is reserved", name);
    return find_example(name) < 0 || FAIL(error, ERROR_NOT_APPLICABLE, "'%s' is a shipped example", name);
}
