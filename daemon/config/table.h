/* Every setting is a row here. The flags, the file, the help and the check all follow from the rows. */
#ifndef SPMV_DAEMON_CONFIG_TABLE_H
#define SPMV_DAEMON_CONFIG_TABLE_H

#include "daemon/config/settings.h"
#include "profiler/text/units.h"

struct config_key;

/* A kind of value that a setting can have. */
struct config_kind {
    const char *placeholder;
    /* Stores a value. The error is to follow the setting's name. Asks nothing of the system. */
    bool (*read)(const struct config_key *key, const char *text, struct settings *settings,
                 struct error *error);
    /* As `read` takes it. */
    void (*spell)(const struct config_key *key, const struct settings *settings, char text[SETTING_BYTES]);
    enum units measure;
};

struct config_key {
    const char *section, *name; /* its flag has dashes for the underscores */
    const struct config_kind *kind;
    size_t offset; /* in struct settings */
    const char *help;
    bool reloads;
    int64_t least, most; /* of an amount */
};

/* Texts of SETTING_BYTES, but for the CPUs. */
extern const struct config_kind path_kind, group_kind, hosts_kind, cpus_kind;

extern const struct config_kind listen_kind; /* tcp_mode and address */
extern const struct config_kind switch_kind; /* _Atomic bool */

/* _Atomic int64_t */
extern const struct config_kind count_kind, size_kind, duration_kind;

int config_key_count(void);

/* Those of a section are together. */
struct config_key config_key_at(int index);

/* The index, or -1. Dashes do for underscores. */
int config_key_find(const char *name, size_t length);

void settings_default(struct settings *settings);

/* These two write to standard output. */
void settings_print_help(void);

/* As a configuration file, with a comment on each value that is not the default. */
void settings_print(const struct settings *settings);

#endif
