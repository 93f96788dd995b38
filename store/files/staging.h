/* A new file that nobody sees until it is whole. Each of these sets errno when it fails. */
#ifndef SPMV_STORE_FILES_STAGING_H
#define SPMV_STORE_FILES_STAGING_H

#include <stdbool.h>
#include <sys/stat.h>

struct staging {
    const char *path, *folder; /* where it will appear */
    int descriptor;
    bool named;
};

/* Takes the mode and, if allowed, the owner of `replaced`, which may be NULL. A process stages one file at
 * a time, and other threads wait here. Call staging_close whether or not this succeeds. */
bool staging_open(struct staging *staging, const char *path, const char *folder, const struct stat *replaced);

/* Flushes it to disk and gives it its path. */
bool staging_publish(struct staging *staging);

/* Discards it, unless it was published. */
void staging_close(struct staging *staging);

#endif
