#include "daemon/process/state.h"

#include "daemon/process/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* On a shared file system the rival may be on another node, so the holder leaves word of itself. */
static void sign(int lock, const char *host_name)
{
    if (ftruncate(lock, 0) == 0)
        dprintf(lock, "process %d on %s", (int)getpid(), host_name);
}

static enum claim name_rival(int lock, const char *folder, struct error *error)
{
    char holder[128] = "";
    bool is_signed = pread(lock, holder, sizeof holder - 1, 0) > 0;
    error_set(error, ERROR_SYSTEM, "another spmvd is already using the state in %s%s%s", folder,
              is_signed ? ": " : "", holder);
    return CLAIM_TAKEN;
}

/* NFS turns flock into a lock on the server, provided that the file is open for writing. The kernel drops it
 * when the daemon dies, so none is ever stale. */
static enum claim lock_folder(const char *folder, const char *host_name, int *lock, struct error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lock", folder);
    if (!folder_create(folder, 0700, error))
        return CLAIM_UNLOCKED;
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    bool writable = *lock >= 0;
    if (!writable) {
        error_set(error, ERROR_SYSTEM, "cannot write in %s: %m", folder);
        *lock = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    }
    bool locked = *lock >= 0 && flock(*lock, LOCK_EX | LOCK_NB) == 0;
    if (!locked && *lock >= 0 && errno == EWOULDBLOCK)
        return name_rival(*lock, folder, error);
    if (writable && !locked)
        error_set(error, ERROR_SYSTEM, "cannot lock %s: %m", path);
    if (!locked)
        return CLAIM_UNLOCKED;
    if (!writable)
        return CLAIM_READ_ONLY;
    sign(*lock, host_name);
    return CLAIM_HELD;
}

/* Not one that has come down from another service, as from a batch system to its jobs. */
static const char *folder_from_systemd(void)
{
    const char *folder = getenv("STATE_DIRECTORY"), *heir = getenv("SYSTEMD_EXEC_PID");
    return folder && folder[0] == '/' && (!heir || strtol(heir, NULL, 10) == getpid()) ? folder : NULL;
}

static bool has_database(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/spmvd.db", folder);
    return access(path, R_OK) == 0;
}

/* For want of a home that can be written, a folder on the node that outlasts a reboot. */
static enum claim fall_back(const char *host_name, char folder[FOLDER_BYTES], int *lock, struct error *error)
{
    char base[64];
    snprintf(base, sizeof base, "/var/tmp/spmvd-%u", (unsigned)geteuid());
    if (!folder_create(base, 0700, NULL) || !folder_is_own(base))
        return CLAIM_UNLOCKED;
    snprintf(folder, FOLDER_BYTES, "%s/%s", base, host_name);
    log_warning("%s; keeping the state in %s", error->message, folder);
    if (*lock >= 0)
        close(*lock);
    *lock = -1;
    return lock_folder(folder, host_name, lock, error);
}

bool state_locate(const char *named, const char *host_name, char folder[FOLDER_BYTES])
{
    const char *given = *named ? named : folder_from_systemd();
    if (given)
        return snprintf(folder, FOLDER_BYTES, "%.*s", (int)strcspn(given, *named ? "" : ":"), given) > 0;
    /* The default is per host, because a cluster's nodes share their home folders. */
    return user_path("XDG_STATE_HOME", ".local/state", host_name, folder, FOLDER_BYTES);
}

enum claim state_claim(const char *named, const char *host_name, char folder[FOLDER_BYTES], int *lock,
                       struct error *error)
{
    *lock = -1;
    if (!state_locate(named, host_name, folder)) {
        snprintf(folder, FOLDER_BYTES, "/nonexistent");
        error_set(error, ERROR_SYSTEM, "this user has no home folder");
        return fall_back(host_name, folder, lock, error);
    }
    enum claim claim = lock_folder(folder, host_name, lock, error);
    /* A database that can be read holds a profile and a model, which are worth more than new records. */
    bool stays = claim == CLAIM_HELD || claim == CLAIM_TAKEN || *named || folder_from_systemd() ||
                 has_database(folder);
    return stays ? claim : fall_back(host_name, folder, lock, error);
}
