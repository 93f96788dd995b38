#include "client/command/learn/train/train.h"

#include <string.h>

static const char *name_of(const char *path)
{
    return is_dash(path) ? "standard input" : path;
}

/* The daemon's reader calls every file "upload", and a warning is only text. */
static void warn_about(const char *path, const char *warning)
{
    static const char stand_in[] = "upload:";
    if (strncmp(warning, stand_in, strlen(stand_in)) == 0)
        say("warning: %s:%s", name_of(path), warning + strlen(stand_in));
    else
        say("warning: %s: %s", name_of(path), warning);
}

static bool send_one(struct target target, const char *path, bool quiet, json_t *ids, struct error *error)
{
    if (!target_add(&target, "name", basename(name_of(path))))
        return FAIL(error, ERROR_INVALID, "%s: its name and options are too long", name_of(path));
    json_auto_t *upload = remote_upload(target.text, path, error);
    if (!upload)
        return false;
    const json_t *warnings = json_object_get(upload, "warnings"), *shape = json_object_get(upload, "matrix");
    for (size_t i = 0; json_is_string(json_array_get(warnings, i)); i++)
        warn_about(path, json_string_value(json_array_get(warnings, i)));
    if (!quiet && shape)
        say("uploaded %s, with %s nonzeros", name_of(path), member_count(shape, "nnz").text);
    bool listed = json_array_append(ids, json_object_get(upload, "id")) == 0;
    return listed || FAIL(error, ERROR_SYSTEM, "the daemon gave %s no id", name_of(path));
}

json_t *uploads_send(const struct invocation *invocation, const char *prior, struct error *error)
{
    /* A misspelt name is found before anything long is sent. */
    bool sent =
        check_readable((const char *[]){prior, NULL}, error) && check_readable(invocation->operands, error);
    struct target for_matrices = {"/v1/uploads"}, for_model = {"/v1/uploads?model"};
    for (const struct option_spec *const *option = reading_options; sent && *option; option++) {
        const json_t *value = option_given(*option, invocation->common.given);
        sent =
            target_add(&for_matrices, (*option)->name, json_is_true(value) ? "" : json_string_value(value)) ||
            FAIL(error, ERROR_INVALID, "--%s is too long", (*option)->name);
    }

    json_t *ids = json_array();
    sent = sent && (!prior || send_one(for_model, prior, invocation->quiet, ids, error));
    for (int i = 0; sent && i < invocation->operand_count; i++)
        sent = send_one(for_matrices, invocation->operands[i], invocation->quiet, ids, error);
    if (sent)
        return ids;
    uploads_withdraw(ids);
    json_decref(ids);
    return NULL;
}

void uploads_withdraw(const json_t *ids)
{
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        struct error unheeded; /* the daemon sweeps up what is left */
        json_decref(remote_request("DELETE", phrase("/v1/uploads/%s", id ? id : "").text, NULL, &unheeded));
    }
}
