/* The kinds of value that a setting can have. */
#include "daemon/config/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(type, key, settings) ((type *)((char *)(settings) + (key)->offset))

enum { CPU_NUMBER_MAX = 65535 };

static bool store_text(const char *text, char *field, size_t capacity, struct error *error)
{
    if (strlen(text) >= capacity)
        return FAIL(error, ERROR_INVALID, "can have at most %zu bytes", capacity - 1);
    memcpy(field, text, strlen(text) + 1);
    return true;
}

static bool read_text(const struct config_key *key, const char *text, struct settings *settings,
                      struct error *error)
{
    return store_text(text, FIELD(char, key, settings), SETTING_BYTES, error);
}

static void spell_text(const struct config_key *key, const struct settings *settings,
                       char text[SETTING_BYTES])
{
    snprintf(text, SETTING_BYTES, "%s", FIELD(const char, key, settings));
}

static bool read_hosts(const struct config_key *key, const char *text, struct settings *settings,
                       struct error *error)
{
    static const char separators[] = ", \t";
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    if (!read_text(key, text, settings, error))
        return false;
    char *names = FIELD(char, key, settings), *end = names;
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        if (strspn(text, letters) < length)
            return FAIL(error, ERROR_INVALID,
                        "must be host names without a scheme, port or wildcard, not \"%.*s\"", (int)length,
                        text);
        if (end > names)
            *end++ = ' ';
        end = mempcpy(end, text, length);
        text += length;
    }
    *end = '\0';
    return true;
}

/* Moves past the number, or returns -1. */
static long read_cpu(const char **text)
{
    char *end = NULL;
    if (**text < '0' || **text > '9')
        return -1;
    long cpu = strtol(*text, &end, 10);
    *text = end;
    return cpu <= CPU_NUMBER_MAX ? cpu : -1;
}

static bool is_cpu_list(const char *text)
{
    do {
        long first = read_cpu(&text), last = first;
        if (*text == '-') {
            text++;
            last = read_cpu(&text);
        }
        if (first < 0 || last < first)
            return false;
    } while (*text++ == ',');
    return text[-1] == '\0';
}

static bool read_cpus(const struct config_key *key, const char *text, struct settings *settings,
                      struct error *error)
{
    if (*text && !is_cpu_list(text))
        return FAIL(error, ERROR_INVALID, "must be a list of CPUs such as 0-3,8, not \"%.80s\"", text);
    return store_text(text, FIELD(char, key, settings), CPU_LIST_BYTES, error);
}

static bool read_listen(const struct config_key *key, const char *text, struct settings *settings,
                        struct error *error)
{
    (void)key;
    settings->tcp_mode = strcmp(text, "none") == 0   ? TCP_NONE
                         : strcmp(text, "auto") == 0 ? TCP_DEFAULT
                                                     : TCP_NAMED;
    struct error cause;
    return tcp_parse(settings->tcp_mode == TCP_NAMED ? text : DEFAULT_ADDRESS, &settings->address, &cause) ||
           FAIL(error, ERROR_INVALID, "must be an address, auto or none: %s", cause.message);
}

static void spell_listen(const struct config_key *key, const struct settings *settings,
                         char text[SETTING_BYTES])
{
    (void)key;
    if (settings->tcp_mode == TCP_NAMED)
        tcp_spell(&settings->address, text);
    else
        snprintf(text, SETTING_BYTES, "%s", settings->tcp_mode == TCP_NONE ? "none" : "auto");
}

static bool read_switch(const struct config_key *key, const char *text, struct settings *settings,
                        struct error *error)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1", NULL};
    for (int i = 0; words[i]; i++)
        if (strcasecmp(text, words[i]) == 0) {
            *FIELD(_Atomic bool, key, settings) = i % 2;
            return true;
        }
    return FAIL(error, ERROR_INVALID, "must be on or off, not \"%.80s\"", text);
}

static void spell_switch(const struct config_key *key, const struct settings *settings,
                         char text[SETTING_BYTES])
{
    snprintf(text, SETTING_BYTES, "%s", *FIELD(const _Atomic bool, key, settings) ? "on" : "off");
}

static bool read_amount(const struct config_key *key, const char *text, struct settings *settings,
                        struct error *error)
{
    int64_t amount = 0;
    if (!units_parse(text, key->kind->measure, key->least, key->most, &amount, error))
        return false;
    *FIELD(_Atomic int64_t, key, settings) = amount;
    return true;
}

static void spell_amount(const struct config_key *key, const struct settings *settings,
                         char text[SETTING_BYTES])
{
    int64_t amount = *FIELD(const _Atomic int64_t, key, settings);
    snprintf(text, SETTING_BYTES, "%s", units_spell(amount, key->kind->measure).text);
}

const struct config_kind path_kind = {.placeholder = "PATH", .read = read_text, .spell = spell_text};
const struct config_kind group_kind = {.placeholder = "GROUP", .read = read_text, .spell = spell_text};
const struct config_kind hosts_kind = {.placeholder = "NAMES", .read = read_hosts, .spell = spell_text};
const struct config_kind cpus_kind = {.placeholder = "CPUS", .read = read_cpus, .spell = spell_text};
const struct config_kind listen_kind = {
    .placeholder = "HOST:PORT", .read = read_listen, .spell = spell_listen};
const struct config_kind switch_kind = {.placeholder = "on|off", .read = read_switch, .spell = spell_switch};
const struct config_kind count_kind = {"N", read_amount, spell_amount, UNITS_COUNT};
const struct config_kind size_kind = {"SIZE", read_amount, spell_amount, UNITS_BYTES};
const struct config_kind duration_kind = {"DURATION", read_amount, spell_amount, UNITS_SECONDS};
