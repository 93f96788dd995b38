/* Finds, lists, stores and deletes twins by name. */
#include "daemon/service/twins.h"

#include "profiler/machine/twin/sheet.h"
#include "store/database/tables/twins.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool names_host(const struct service *service, const char *name)
{
    return !name || strcmp(name, TWIN_HOST_NAME) == 0 || strcmp(name, service->host_name) == 0;
}

static struct twin_row row_of(const struct service *service, const char *name)
{
    size_t prefix = strlen(TWIN_EARLIER_PREFIX);
    if (strncmp(name, TWIN_EARLIER_PREFIX, prefix) != 0 || name[prefix + strspn(name + prefix, "0123456789")])
        return (struct twin_row){.name = name};
    int64_t machine_id = strtoll(name + prefix, NULL, 10);
    return (struct twin_row){.machine_id = machine_id == service->machine_id ? -1 : machine_id};
}

static void present(struct twin *twin, struct twin_row row)
{
    twin_detach(twin);
    if (!row.name)
        snprintf(twin->name, sizeof twin->name, TWIN_EARLIER_PREFIX "%" PRId64, row.machine_id);
}

static bool find(struct service *service, const char *name, struct twin *twin, struct error *error)
{
    if (names_host(service, name))
        return twins_copy_host(service, twin, error);
    struct error unknown;
    if (twin_example(name, twin, &unknown))
        return true;
    twin_free(twin);
    struct twin_row row = row_of(service, name);
    if (!database_load_twin(service->database, row, twin, error))
        return error->code == ERROR_NOT_APPLICABLE && FAIL(error, unknown.code, "%s", unknown.message);
    present(twin, row);
    return true;
}

bool twins_choose(struct service *service, const char *name, const char *changes, int threads,
                  struct twin *twin, struct error *error)
{
    return find(service, name, twin, error) && twin_change(twin, changes, threads, error);
}

struct reply twins_refusal(const struct error *error)
{
    enum http_status status = error->code == ERROR_INVALID          ? HTTP_BAD_REQUEST
                              : error->code == ERROR_NOT_APPLICABLE ? HTTP_NOT_FOUND
                                                                    : HTTP_SERVICE_UNAVAILABLE;
    return reply_error(status, error);
}

struct listing {
    int64_t own_machine_id;
    json_t *list;
};

static void list_stored(void *context, struct twin_row row, struct twin *twin)
{
    struct listing *listing = context;
    if (!row.name && row.machine_id == listing->own_machine_id)
        return;
    present(twin, row);
    listing->list = with_element(listing->list, twin_to_json(twin, TWIN_BRIEF));
}

json_t *twins_list(struct service *service, struct error *error)
{
    struct twin twin;
    bool listed = twins_copy_host(service, &twin, error);
    struct listing listing = {service->machine_id,
                              with_element(json_array(), twin_to_json(&twin, TWIN_BRIEF))};
    twin_free(&twin);
    if (listed && database_visit_twins(service->database, list_stored, &listing, error)) {
        error_set(error, ERROR_NO_MEMORY, "out of memory for the list of machines");
        return with_examples(listing.list);
    }
    json_decref(listing.list);
    return NULL;
}

static bool fail_as_host(const char *name, struct error *error)
{
    return FAIL(error, ERROR_NOT_APPLICABLE, "'%s' is this host, which only a probe changes", name);
}

bool twins_check_name(const struct service *service, const char *name, struct error *error)
{
    return names_host(service, name) ? fail_as_host(name, error) : twin_name_check(name, error);
}

bool twins_store(struct service *service, const char *name, const json_t *json, struct twin *twin,
                 bool *replaced, struct error *error)
{
    *twin = (struct twin){0};
    if (!twins_check_name(service, name, error) || !twin_import(json, name, twin, error))
        return false;
    twin_rename(twin, name);
    struct twin_row row = {.name = name};
    return database_find_machine(service->database, twin->key, &row.machine_id, error) &&
           database_save_twin(service->database, row, twin, replaced, error);
}

bool twins_delete(struct service *service, const char *name, struct error *error)
{
    if (names_host(service, name))
        return fail_as_host(name, error);
    struct twin_row row = row_of(service, name);
    return (!row.name || twin_name_check(name, error)) && database_delete_twin(service->database, row, error);
}
