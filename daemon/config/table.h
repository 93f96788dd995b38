/* Every setting is a row here. The flags, the file, the help and the check all follow from the rows. */
#ifndef SPMV_DAEMON_CONFIG_TABLE_H
#define SPMV_DAEMON_CONFIG_TABLE_H

#include "daemon/settings.h"
#include "profiler/text/units.h"

struct config_key;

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

int config_key_count(void);

/* Those of a section are together. */
struct config_key config_key_at(int index);

/* The index, or -1. Dashes do for underscores. */
int config_key_find(const char *name, size_t length);

void settings_default(struct settings *settings);

#endif
