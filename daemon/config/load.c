#include "daemon/config/load.h"

#include "daemon/config/table.h"
#include "daemon/process/folders.h"
#include "daemon/process/log.h"
#include "daemon/process/users.h"

#include <errno.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM_FILE "/etc/spmvd/spmvd.conf"

struct command_line {
    enum action action;
    const char *file;
};

static bool take_bare_flag(const char *word, struct settings *settings, struct command_line *line)
{
    if (strcmp(word, "--probe") == 0)
        settings->probe_again = true;
    else if (strcmp(word, "--check-config") == 0)
        line->action = ACTION_CHECK;
    else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        line->action = ACTION_HELP;
    else if (strcmp(word, "--version") == 0)
        line->action = ACTION_VERSION;
    else if (strcmp(word, "--openapi") == 0)
        line->action = ACTION_OPENAPI;
    else
        return false;
    return true;
}

/* Takes --NAME VALUE or --NAME=VALUE, and moves to its last word. */
static bool take_valued_flag(char ***words, struct settings *settings, struct command_line *line,
                             struct error *error)
{
    const char *word = **words;
    if (word[0] != '-')
        return FAIL(error, ERROR_INVALID, "unexpected argument %s", word);
    int length = (int)strcspn(word, "=");
    bool names_file = length == strlen("--config") && strncmp(word, "--config", (size_t)length) == 0;
    int index = word[1] == '-' ? config_key_find(word + 2, (size_t)length - 2) : -1;
    if (index < 0 && !names_file)
        return FAIL(error, ERROR_INVALID, "unknown option %s", word);
    const char *value = word[length] ? word + length + 1 : *++*words;
    /* An empty path is most likely a variable that was not set. */
    if (!value || (!*value && (names_file || config_key_at(index).kind == &path_kind)))
        return FAIL(error, ERROR_INVALID, "%.*s needs a value", length, word);
    if (names_file) {
        line->file = value;
        return true;
    }
    struct config_key key = config_key_at(index);
    struct error cause;
    settings->origins[index] = FROM_FLAG;
    return key.kind->read(&key, value, settings, &cause) ||
           FAIL(error, ERROR_INVALID, "%.*s %s", length, word, cause.message);
}

static bool take_flags(char **argv, struct settings *settings, struct command_line *line, struct error *error)
{
    for (char **words = argv + 1; *words && line->action <= ACTION_CHECK; words++)
        if (!take_bare_flag(*words, settings, line) && !take_valued_flag(&words, settings, line, error))
            return false;
    return true;
}

/* A home that is out of reach has no file, but the system's is not passed over for want of permission. */
static bool find_default_file(char path[PATH_MAX])
{
    if (daemon_has_system_user()) {
        snprintf(path, PATH_MAX, "%s", SYSTEM_FILE);
        return access(path, F_OK) == 0 || errno == EACCES;
    }
    return user_path("XDG_CONFIG_HOME", ".config", "spmvd.conf", path, PATH_MAX) && access(path, F_OK) == 0;
}

static bool take_file(const char *named, struct settings *settings, struct error *error)
{
    char path[PATH_MAX];
    named = named ? named : getenv("SPMVD_CONFIG");
    if (named && *named)
        return strcmp(named, "none") == 0 || settings_read_file(settings, named, error);
    return !find_default_file(path) || settings_read_file(settings, path, error);
}

/* By name, or else by number. */
static bool find_group(const char *name, _Atomic gid_t *group)
{
    const struct group *entry = getgrnam(name);
    char *end = NULL;
    unsigned long long number = strtoull(name, &end, 10);
    *group = entry ? entry->gr_gid : (gid_t)number;
    return entry || (*name >= '0' && *name <= '9' && !*end && number < NO_GROUP);
}

/* Blames a setting, at its line if it has one, and returns the exit status. */
static int blame(const struct settings *settings, const char *name, const char *fault, struct error *error)
{
    int origin = settings->origins[config_key_find(name, strlen(name))];
    if (origin == FROM_FLAG) {
        error_set(error, ERROR_INVALID, "%s", fault);
        return EXIT_USAGE;
    }
    error_set(error, ERROR_INVALID, "%s:%d: %s", settings->file, origin, fault);
    return EXIT_FAILURE;
}

/* What no single value shows. */
static int check_together(struct settings *settings, struct error *error)
{
    char fault[256], address[ADDRESS_BYTES];
    if (*settings->admin_group_name && !find_group(settings->admin_group_name, &settings->admin_group)) {
        snprintf(fault, sizeof fault, "there is no group \"%.80s\"", settings->admin_group_name);
        return blame(settings, "admin_group", fault, error);
    }
    if (!*settings->tls_certificate != !*settings->tls_key)
        return blame(settings, *settings->tls_key ? "tls_key" : "tls_certificate",
                     "TLS needs both a certificate and a key", error);
    if (!tcp_is_loopback(&settings->address) && !*settings->tls_key) {
        tcp_spell(&settings->address, address);
        snprintf(fault, sizeof fault, NEEDS_TLS, address);
        return blame(settings, "listen", fault, error);
    }
    return EXIT_SUCCESS;
}

/* Lowering a limit for all and forgetting that for each is easily done, and shows only when someone is shut
 * out. */
static void warn_of_whole_shares(const struct limits *limits)
{
    for (const struct limit *all = limit_table; all < limit_table + LIMIT_TABLE_ROWS; all++) {
        char name[64];
        snprintf(name, sizeof name, "%s_per_user", all->name);
        const struct limit *each = limit_find(name);
        if (each && limit_get(limits, each) >= limit_get(limits, all))
            log_warning("%s is not less than %s, so one user can shut out the others", name, all->name);
    }
}

int settings_load(struct settings *settings, char **argv, enum action *action, struct error *error)
{
    /* The flags are read twice: first to find the file, and then over it. */
    struct command_line line = {ACTION_SERVE, NULL};
    settings_default(settings);
    if (!take_flags(argv, settings, &line, error))
        return EXIT_USAGE;
    *action = line.action;
    if (line.action > ACTION_CHECK)
        return EXIT_SUCCESS;
    if (!take_file(line.file, settings, error))
        return EXIT_FAILURE;
    take_flags(argv, settings, &line, error);
    int status = check_together(settings, error);
    if (status == EXIT_SUCCESS)
        warn_of_whole_shares(&settings->limits);
    return status;
}

void settings_adopt(struct settings *running, const struct settings *fresh)
{
    for (int index = 0; index < config_key_count(); index++) {
        struct config_key key = config_key_at(index);
        char before[SETTING_BYTES], after[SETTING_BYTES];
        key.kind->spell(&key, running, before);
        key.kind->spell(&key, fresh, after);
        if (strcmp(before, after) == 0)
            continue;
        if (key.reloads && key.kind->read(&key, after, running, NULL))
            log_line("%s is now \"%s\", and was \"%s\"", key.name, after, before);
        else
            log_warning("%s stays \"%s\" until a restart makes it \"%s\"", key.name, before, after);
    }
    running->admin_group = fresh->admin_group;
}
