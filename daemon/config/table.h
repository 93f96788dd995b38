/* Every setting is a row here. The flags, the file, the help and the check all follow from the rows. */
#ifndef SPMV_DAEMON_CONFIG_TABLE_H
#define SPMV_DAEMON_CONFIG_TABLE_H

#include "daemon/config/values.h"

int config_key_count(void);

/* Those of a section are together. */
struct config_key config_key_at(int index);

/* The index, or -1. Dashes do for underscores. */
int config_key_find(const char *name, size_t length);

void settings_default(struct settings *settings);

#endif
