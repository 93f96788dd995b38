#include "client/command/learn/train/upload.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

static const char *name_of(const char *path)
{
    return is_standard_input(path) ? "standard input" : path;
}

/* The daemon's reader calls every file "upload". */
static struct error with_name(const char *path, enum error_code code, const char *message)
{
    static const char stand_in[] = "upload:";
    bool has_stand_in = strncmp(message, stand_in, strlen(stand_in)) == 0;
    struct error named;
    error_set(&named, code, "%s:%s%s", name_of(path), has_stand_in ? "" : " ",
              has_stand_in ? message + strlen(stand_in) : message);
    return named;
}

static bool check_readable(const char *path, struct error *error)
{
    return is_standard_input(path) || access(path, R_OK) == 0 || FAIL(error, ERROR_SYSTEM, "%s: %m", path);
}

static json_t *send_path(struct daemon_client *client, struct target target, const char *path,
                         struct error *error)
{
    const char *slash = strrchr(path, '/');
    if (!target_add(&target, "name", slash ? slash + 1 : name_of(path))) {
        error_set(error, ERROR_INVALID, "its name and options are too long");
        return NULL;
    }
    int file = is_standard_input(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        error_set(error, ERROR_SYSTEM, "%m");
        return NULL;
    }
    json_t *upload = remote_upload(client, target.text, file, error);
    close(file);
    return upload;
}

static bool send_one(struct daemon_client *client, const struct target *target, const char *path, bool quiet,
                     json_t *ids, struct error *error)
{
    json_t *upload = send_path(client, *target, path, error);
    if (!upload) {
        *error = with_name(path, error->code, error->message);
        return false;
    }
    const json_t *warnings = json_object_get(upload, "warnings"), *shape = json_object_get(upload, "matrix");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *text = json_string_value(json_array_get(warnings, i));
        say("warning: %s", with_name(path, ERROR_NONE, text ? text : "").message);
    }
    if (!quiet && shape)
        say("uploaded %s, with %s nonzeros", name_of(path), spell_count(member_integer(shape, "nnz")).text);
    bool listed = json_array_append(ids, json_object_get(upload, "id")) == 0;
    json_decref(upload);
    return listed || FAIL(error, ERROR_SYSTEM, "the daemon gave %s no id", name_of(path));
}

json_t *uploads_send(struct daemon_client *client, const struct invocation *invocation,
                     const char *const reading[READ_OPTION_COUNT], const char *prior, struct error *error)
{
    /* A misspelt name is found before anything long is sent. */
    bool sent = !prior || check_readable(prior, error);
    for (int i = 0; sent && i < invocation->operand_count; i++)
        sent = check_readable(invocation->operands[i], error);
    struct target for_matrices = {"/v1/uploads"}, for_model = {"/v1/uploads?model"};
    for (int i = 0; sent && i < READ_OPTION_COUNT; i++)
        sent = !reading[i] || target_add(&for_matrices, read_option_table[i].name, reading[i]) ||
               FAIL(error, ERROR_INVALID, "--%s is too long", read_option_table[i].name);

    json_t *ids = json_array();
    sent = sent && (!prior || send_one(client, &for_model, prior, invocation->quiet, ids, error));
    for (int i = 0; sent && i < invocation->operand_count; i++)
        sent = send_one(client, &for_matrices, invocation->operands[i], invocation->quiet, ids, error);
    if (sent)
        return ids;
    uploads_withdraw(client, ids);
    json_decref(ids);
    return NULL;
}

void uploads_withdraw(struct daemon_client *client, const json_t *ids)
{
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        struct error unheeded; /* the daemon sweeps up what is left */
        json_decref(
            remote_request(client, "DELETE", phrase("/v1/uploads/%s", id ? id : "").text, NULL, &unheeded));
    }
}
