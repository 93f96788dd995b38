#include "client/command/machine/choice.h"

#include "client/command/advice/ask.h"
#include "client/command/transport/remote.h"
#include "profiler/machine/twin/sheet.h"
#include "store/matrix/source/unpacked.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void machine_choice_help(void)
{
    puts("\nKeys of --set, where a number may also be a factor such as 2x:");
    for (int i = 0; change_key_at(i); i++) {
        const struct change_key *key = change_key_at(i);
        printf("  %-26s %s\n", phrase("%s=%s", key->name, key->example).text, key->meaning);
    }
}

bool machine_read_file(const char *path, struct twin *twin, struct error *error)
{
    *twin = (struct twin){0};
    size_t bytes = 0;
    char *text = read_whole_file(path, &bytes, error);
    if (!text)
        return false;
    struct phrase name = phrase("%s", basename(path));
    char *suffix = strrchr(name.text, '.');
    if (suffix && suffix > name.text)
        *suffix = '\0';
    struct error cause;
    bool imported = twin_import_text(text, bytes, name.text, twin, &cause);
    free(text);
    return imported || FAIL(error, cause.code, "%s: %s", path, cause.message);
}

struct phrase machine_target(const char *name)
{
    struct phrase target = phrase("/v1/machines/");
    for (size_t used = strlen(target.text); *name && used + sizeof "%00" <= sizeof target.text; name++)
        used += snprintf(target.text + used, sizeof target.text - used, "%%%02X", (unsigned char)*name);
    return target;
}

bool machine_is_file(const char *name)
{
    const char *suffix = name ? strrchr(name, '.') : NULL;
    return (name && strchr(name, '/')) || (suffix && strcasecmp(suffix, ".json") == 0);
}

/* This host is at a path of its own, since its name may be too long for a route. */
static bool fetch(const char *name, struct twin *twin, struct error *error)
{
    json_auto_t *json =
        remote_ask(name ? machine_target(name).text : "/v1/machine", NULL, COMMAND_TIMEOUT_SECONDS, error);
    return json && twin_from_json(json, twin, error);
}

static bool find_host(struct twin *twin, struct error *error)
{
    if (remote_find()) {
        if (fetch(NULL, twin, error))
            return true;
        remote_do_without(error);
        twin_free(twin);
    }
    return twin_of_host(twin, error);
}

static bool find(const char *name, struct twin *twin, struct error *error)
{
    char host_name[HOST_NAME_MAX + 1] = "";
    gethostname(host_name, sizeof host_name - 1);
    if (!name || strcmp(name, TWIN_HOST_NAME) == 0 || (!server_url() && strcmp(name, host_name) == 0))
        return find_host(twin, error);
    if (machine_is_file(name))
        return machine_read_file(name, twin, error);
    if (twin_example(name, twin, error))
        return true;
    struct error unknown = *error;
    return *name && remote_find() &&
           (fetch(name, twin, error) ||
            (error->code == ERROR_NOT_FOUND && FAIL(error, unknown.code, "%s", unknown.message)));
}

bool machine_choose(const struct common_options *common, int threads, struct twin *twin, struct error *error)
{
    *twin = (struct twin){0};
    return find(common->machine, twin, error) && twin_change(twin, common->changes, threads, error);
}
