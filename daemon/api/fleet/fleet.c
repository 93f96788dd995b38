/* The routes that export and import what is known of a machine. */
#include "daemon/api/area.h"

#include "daemon/api/fleet/import.h"
#include "daemon/service/twins.h"
#include "store/export/export.h"

#include <fcntl.h>

static const struct option_spec *const export_parameters[] = {
    PARAMETER("machine", "NAME", "a stored machine, in place of this host", take_text), NULL};

static const struct option_spec *const import_parameters[] = {
    PARAMETER("name", "NAME",
              "store it under this name of up to 39 characters, even if it is like this host. By default an "
              "unlike machine keeps its own",
              take_text),
    NULL};

static void put_model(void *writer, const char *stored)
{
    export_model(writer, stored);
}

static void put_sample(void *writer, const struct sample_record *sample)
{
    export_sample(writer, sample);
}

static bool print_export(struct service *service, const struct twin *twin, FILE *stream, struct error *error)
{
    struct holding holding = {service->machine_id, models_current(&service->models)};
    struct export_writer writer;
    if ((twin->origin != TWIN_HOST && !database_find_imported(service->database, twin, &holding, error)) ||
        !export_begin(&writer, stream, twin, error))
        return false;
    bool visited = database_visit_holding(service->database, holding,
                                          &(struct holding_visitor){put_model, put_sample, &writer}, error);
    export_end(&writer);
    return visited && ((fflush(stream) == 0 && !ferror(stream)) ||
                       FAIL(error, ERROR_SYSTEM, "cannot write the export: %m"));
}

static struct reply spool_export(struct service *service, const struct twin *twin)
{
    FILE *stream = spool_stream_create("w");
    struct error error;
    error_set(&error, ERROR_SYSTEM, "cannot create a file for the export: %m");
    int file = stream && print_export(service, twin, stream, &error)
                   ? fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0)
                   : -1;
    if (stream)
        fclose(stream);

    if (file < 0)
        return reply_error(HTTP_SERVICE_UNAVAILABLE, &error);
    return (struct reply){
        .status = HTTP_OK, .file = file, .content_type = "application/x-ndjson", .file_name = "machine.spmv"};
}

static struct reply get_export(const struct call *call)
{
    struct twin twin;
    struct error error;
    struct reply reply = twins_choose(call->service, call_text(call, "machine"), NULL, 0, &twin, &error)
                             ? spool_export(call->service, &twin)
                             : twins_refusal(&error);
    twin_free(&twin);
    return reply;
}

static const struct route routes[] = {
    {"GET", "/v1/export", ACCESS_ADMINISTRATOR, ACCEPTS_NOTHING, export_parameters, .handle = get_export},
    {"POST", "/v1/import", ACCESS_ADMINISTRATOR, ACCEPTS_FILE, import_parameters, .handle = post_import},
    {0},
};

static const struct task_kind tasks[] = {{"check-export", task_check_export}, {0}};

const struct area fleet_area = {.routes = routes, .tasks = tasks};
