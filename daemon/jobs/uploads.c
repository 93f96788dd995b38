#include "daemon/jobs/uploads.h"

#include "daemon/process/folders.h"
#include "profiler/json/fields.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define WAITING "uploads"
#define CLAIMED "job"
#define DESCRIPTION ".json"

enum { UPLOADS_MAX = 1000, WAITING_SECONDS_MAX = 24 * 3600 };

struct path {
    char text[PATH_MAX];
};

/* An id is the only part of a path that a caller has a say in, and one of any other form names no file. */
static struct path path_of(const char *state_folder, const char *folder, const char *id, const char *suffix)
{
    bool valid = id && strspn(id, "0123456789abcdef") == UPLOAD_ID_DIGITS && !id[UPLOAD_ID_DIGITS];
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%.8s/%.16s%.8s", state_folder, folder, valid ? id : "none",
             suffix);
    return path;
}

static struct path folder_path(const char *state_folder, const char *folder)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%.8s", state_folder, folder);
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
static int64_t sweep(const char *state_folder, const char *name, int64_t before)
{
    DIR *folder = opendir(folder_path(state_folder, name).text);
    if (!folder)
        return 0;
    int64_t bytes = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (strspn(entry->d_name, "0123456789abcdef") != UPLOAD_ID_DIGITS ||
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (status.st_mtime >= before || unlinkat(dirfd(folder), entry->d_name, 0) != 0)
            bytes += status.st_size;
    }
    closedir(folder);
    return bytes;
}

int64_t uploads_waiting_bytes(const char *state_folder)
{
    return sweep(state_folder, WAITING, time(NULL) - WAITING_SECONDS_MAX);
}

void uploads_sweep(const char *state_folder)
{
    sweep(state_folder, WAITING, INT64_MAX);
}

void upload_remove(const char *state_folder, const char *id)
{
    unlink(path_of(state_folder, WAITING, id, DESCRIPTION).text);
    unlink(path_of(state_folder, WAITING, id, "").text);
}

bool upload_keep(const char *state_folder, int body, const json_t *upload, struct error *error)
{
    const char *id = id_of(upload);
    if (!folder_create(folder_path(state_folder, WAITING).text, 0700, error))
        return false;
    int file =
        open(path_of(state_folder, WAITING, id, "").text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot keep the upload: %m");
    bool kept = (file_append(file, body) && fdatasync(file) == 0 &&
                 json_dump_file(upload, path_of(state_folder, WAITING, id, DESCRIPTION).text, 0) == 0) ||
                FAIL(error, ERROR_SYSTEM, "cannot keep the upload: %m");
    close(file);
    if (!kept)
        upload_remove(state_folder, id);
    return kept;
}

json_t *upload_look_up(const char *state_folder, uid_t user, const char *id, struct error *error)
{
    json_t *upload = json_load_file(path_of(state_folder, WAITING, id, DESCRIPTION).text, 0, NULL);
    if (upload && json_integer_value(json_object_get(upload, "user")) == user)
        return upload;
    json_decref(upload);
    error_set(error, ERROR_INVALID, "no upload \"%.40s\" of yours is waiting", id ? id : "");
    return NULL;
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

json_t *uploads_look_up(const char *state_folder, uid_t user, const json_t *ids, struct error *error)
{
    if (!check_ids(ids, error))
        return NULL;
    error_set(error, ERROR_NO_MEMORY, "out of memory for a job");
    json_t *uploads = json_array();
    for (size_t i = 0; uploads && i < json_array_size(ids); i++)
        uploads = with_element(
            uploads, upload_look_up(state_folder, user, json_string_value(json_array_get(ids, i)), error));
    return uploads;
}

bool uploads_claim(const char *state_folder, const json_t *uploads, struct error *error)
{
    sweep(state_folder, CLAIMED, INT64_MAX);
    if (!folder_create(folder_path(state_folder, CLAIMED).text, 0700, error))
        return false;
    for (size_t i = 0; i < json_array_size(uploads); i++) {
        const char *id = id_of(json_array_get(uploads, i));
        if (rename(path_of(state_folder, WAITING, id, "").text,
                   path_of(state_folder, CLAIMED, id, "").text) != 0)
            return FAIL(error, ERROR_SYSTEM, "cannot claim the upload %s: %m", id);
        upload_remove(state_folder, id);
    }
    return true;
}

int upload_open(const char *state_folder, const json_t *upload, struct error *error)
{
    int file = open(path_of(state_folder, CLAIMED, id_of(upload), "").text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        error_set(error, ERROR_SYSTEM, "cannot open the upload: %m");
    return file;
}

void upload_release(const char *state_folder, const json_t *upload)
{
    unlink(path_of(state_folder, CLAIMED, id_of(upload), "").text);
}

void uploads_release(const char *state_folder, const json_t *uploads)
{
    for (size_t i = 0; i < json_array_size(uploads); i++)
        upload_release(state_folder, json_array_get(uploads, i));
}
