/* Reads the one-line files of /proc and /sys. */
#ifndef SPMV_PROFILER_CORE_HOST_SYSTEM_FILE_H
#define SPMV_PROFILER_CORE_HOST_SYSTEM_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads the start of folder/name into `text`, which is left empty on failure. */
bool system_file_read(const char *folder, const char *name, char *text, size_t capacity);

/* The number that folder/name starts with, or -1. */
int64_t system_file_number(const char *folder, const char *name);

/* The number after `label` in such a file's text, or `otherwise`. */
int64_t system_text_field(const char *text, const char *label, int64_t otherwise);

/* Where the host's proc/ and sys/ are, for what watches the host. Empty, unless they are mounted elsewhere,
 * as in a container that masks its own. */
const char *system_root(void);

#endif
