#include "daemon/jobs/uploads.h"

#include "profiler/json/fields.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define WAITING "uploads"
#define CLAIMED "job"
#define DESCRIPTION ".json"

enum { ID_DIGITS = 16, UPLOADS_MAX = 1000, WAITING_SECONDS_MAX = 24 * 3600 };

static const struct parameter upload_parameters[] = {
    {"name", PARAMETER_TEXT, 0},
    {"model", PARAMETER_FLAG, 0},
    {"reading", PARAMETER_READING, 0},
    {0},
};

struct path {
    char text[PATH_MAX];
};

/* An id is the only part of a path that a caller has a say in, and one of any other form names no file. */
static struct path path_of(const struct service *service, const char *folder, const char *id,
                           const char *suffix)
{
    bool valid = id && strspn(id, "0123456789abcdef") == ID_DIGITS && !id[ID_DIGITS];
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%.8s/%.16s%.8s", service->state_folder, folder,
             valid ? id : "none", suffix);
    return path;
}

static struct path folder_path(const struct service *service, const char *folder)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%.8s", service->state_folder, folder);
    return path;
}

static const char *id_of(const json_t *upload)
{
    return json_string_value(json_object_get(upload, "id"));
}

bool upload_is_model(const json_t *upload)
{
    return json_is_true(json_object_get(upload, "model"));
}

/* Removes the files that were written before a time, and returns the bytes of the rest. */
static int64_t sweep(const struct service *service, const char *name, int64_t before)
{
    DIR *folder = opendir(folder_path(service, name).text);
    if (!folder)
        return 0;
    int64_t bytes = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (strspn(entry->d_name, "0123456789abcdef") != ID_DIGITS ||
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (status.st_mtime >= before || unlinkat(dirfd(folder), entry->d_name, 0) != 0)
            bytes += status.st_size;
    }
    closedir(folder);
    return bytes;
}

void uploads_sweep(const struct service *service)
{
    sweep(service, WAITING, INT64_MAX);
}

static void remove_waiting(const struct service *service, const char *id)
{
    unlink(path_of(service, WAITING, id, DESCRIPTION).text);
    unlink(path_of(service, WAITING, id, "").text);
}

static bool keep(const struct service *service, int body, const json_t *upload, struct error *error)
{
    const char *id = id_of(upload);
    if (!folder_create(folder_path(service, WAITING).text, 0700, error))
        return false;
    int file = open(path_of(service, WAITING, id, "").text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot keep the upload: %m");
    bool kept = (file_append(file, body) && fdatasync(file) == 0 &&
                 json_dump_file(upload, path_of(service, WAITING, id, DESCRIPTION).text, 0) == 0) ||
                FAIL(error, ERROR_SYSTEM, "cannot keep the upload: %m");
    close(file);
    if (!kept)
        remove_waiting(service, id);
    return kept;
}

static bool admit(const struct call *call, int64_t bytes, struct reply *refusal)
{
    enum { NAME_BYTES_MAX = 255 };
    const struct limits *limits = &call->service->limits;
    if (json_string_length(json_object_get(call->query, "name")) > NAME_BYTES_MAX)
        return REFUSE(refusal, HTTP_BAD_REQUEST, "name can have at most %d bytes", NAME_BYTES_MAX);
    if (upload_is_model(call->query) && bytes > limits->model_bytes)
        return REFUSE(refusal, HTTP_CONTENT_TOO_LARGE, "a model can have at most %" PRId64 " bytes",
                      limits->model_bytes);
    return bytes + sweep(call->service, WAITING, time(NULL) - WAITING_SECONDS_MAX) <= limits->spool_bytes ||
           REFUSE(refusal, HTTP_SERVICE_UNAVAILABLE,
                  "the uploads for a job can have at most %" PRId64 " bytes in all", limits->spool_bytes);
}

static struct reply post_upload(const struct call *call)
{
    struct stat body;
    uint64_t number = 0;
    if (fstat(call->upload, &body) != 0 || getrandom(&number, sizeof number, 0) != sizeof number)
        return reply_problem(HTTP_INTERNAL_SERVER_ERROR, "cannot name the upload: %m");
    struct reply refusal;
    bool is_model = upload_is_model(call->query);
    json_t *findings = NULL;
    if (!admit(call, body.st_size, &refusal) ||
        !(findings = call_worker(call, is_model ? "check-model" : "check-matrix", 0, &refusal)))
        return refusal;

    char id[ID_DIGITS + 1];
    snprintf(id, sizeof id, "%016" PRIx64, number);
    const char *name = json_string_value(json_object_get(call->query, "name"));
    json_t *upload = json_pack(
        "{s:s, s:s, s:I, s:b, s:O*, s:O*, s:O*, s:O*}", "id", id, "name", name ? name : id, "user",
        (json_int_t)call->caller.user, "model", is_model, "reading", json_object_get(call->query, "reading"),
        "matrix", json_object_get(findings, "matrix"), "value_type", json_object_get(findings, "value_type"),
        "warnings", json_object_get(findings, "warnings"));
    json_decref(findings);
    struct error error;
    if (!upload || keep(call->service, call->upload, upload, &error))
        return (struct reply){.status = HTTP_CREATED, .json = upload};
    json_decref(upload);
    return reply_error(HTTP_SERVICE_UNAVAILABLE, &error);
}

static json_t *look_up(const struct service *service, uid_t user, const char *id, struct error *error)
{
    json_t *upload = json_load_file(path_of(service, WAITING, id, DESCRIPTION).text, 0, NULL);
    if (upload && json_integer_value(json_object_get(upload, "user")) == user)
        return upload;
    json_decref(upload);
    error_set(error, ERROR_INVALID, "no upload \"%.40s\" of yours is waiting", id ? id : "");
    return NULL;
}

static struct reply delete_upload(const struct call *call)
{
    struct error error;
    json_t *upload = look_up(call->service, call->caller.user, call->subject, &error);
    if (!upload)
        return reply_error(HTTP_NOT_FOUND, &error);
    remove_waiting(call->service, call->subject);
    return reply_json(upload);
}

static bool check_ids(const json_t *ids, struct error *error)
{
    if ((ids && !json_is_array(ids)) || json_array_size(ids) > UPLOADS_MAX)
        return FAIL(error, ERROR_INVALID, "\"uploads\" must be an array of at most %d ids", UPLOADS_MAX);
    for (size_t i = 0; i < json_array_size(ids); i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (json_equal(json_array_get(ids, i), json_array_get(ids, earlier)))
                return FAIL(error, ERROR_INVALID, "\"uploads\" names one twice");
    return true;
}

json_t *uploads_look_up(const struct service *service, uid_t user, const json_t *ids, struct error *error)
{
    if (!check_ids(ids, error))
        return NULL;
    error_set(error, ERROR_NO_MEMORY, "out of memory for a job");
    json_t *uploads = json_array();
    for (size_t i = 0; uploads && i < json_array_size(ids); i++)
        uploads =
            with_element(uploads, look_up(service, user, json_string_value(json_array_get(ids, i)), error));
    return uploads;
}

bool uploads_claim(const struct service *service, const json_t *uploads, struct error *error)
{
    sweep(service, CLAIMED, INT64_MAX);
    if (!folder_create(folder_path(service, CLAIMED).text, 0700, error))
        return false;
    for (size_t i = 0; i < json_array_size(uploads); i++) {
        const char *id = id_of(json_array_get(uploads, i));
        if (rename(path_of(service, WAITING, id, "").text, path_of(service, CLAIMED, id, "").text) != 0)
            return FAIL(error, ERROR_SYSTEM, "cannot claim the upload %s: %m", id);
        remove_waiting(service, id);
    }
    return true;
}

int upload_open(const struct service *service, const json_t *upload, struct error *error)
{
    int file = open(path_of(service, CLAIMED, id_of(upload), "").text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        error_set(error, ERROR_SYSTEM, "cannot open the upload: %m");
    return file;
}

void upload_release(const struct service *service, const json_t *upload)
{
    unlink(path_of(service, CLAIMED, id_of(upload), "").text);
}

void uploads_release(const struct service *service, const json_t *uploads)
{
    for (size_t i = 0; i < json_array_size(uploads); i++)
        upload_release(service, json_array_get(uploads, i));
}

const struct route upload_routes[] = {
    {"POST", "/v1/uploads", ACCESS_ADMINISTRATOR, ACCEPTS_FILE, upload_parameters, post_upload},
    {"DELETE", "/v1/uploads/{id}", ACCESS_ADMINISTRATOR, ACCEPTS_NOTHING, NULL, delete_upload},
    {0},
};
