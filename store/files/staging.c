/* A file made with O_TMPFILE has no name, so even SIGKILL leaves nothing of it. Where there is no O_TMPFILE,
 * and for the moment before the rename, it has a hidden name, which a fatal signal removes. */
#include "store/files/staging.h"

#include "kernels/base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"

enum { NAME_ATTEMPTS = 100, NEW_FILE_MODE = 0666, PRIVATE_MODE = 0600 };

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};

/* Signal handlers belong to the process, so these do too. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static char hidden_path[PATH_MAX];
static atomic_bool hidden_path_in_use;

static void remove_and_die(int number)
{
    if (hidden_path_in_use)
        unlink(hidden_path);
    signal(number, SIG_DFL);
    raise(number);
}

/* Leaves alone a signal that the program handles or ignores in a way of its own. */
static void swap_handler(int number, sighandler_t expected, sighandler_t wanted)
{
    struct sigaction present;
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler == expected)
        sigaction(number, &(struct sigaction){.sa_handler = wanted, .sa_flags = SA_RESTART}, NULL);
}

/* With this as its handler, passing the limit on file size is a failed write. */
static void carry_on(int number)
{
    (void)number;
}

static void guard_signals(bool guard)
{
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        swap_handler(fatal_signals[i], guard ? SIG_DFL : remove_and_die, guard ? remove_and_die : SIG_DFL);
    swap_handler(SIGXFSZ, guard ? SIG_DFL : carry_on, guard ? carry_on : SIG_DFL);
}

/* Creates the file under a hidden name or, if it is open already, links it there. */
static bool take_hidden_name(struct staging *staging, mode_t mode)
{
    char link[sizeof DESCRIPTORS "/-2147483648"];
    snprintf(link, sizeof link, DESCRIPTORS "/%d", staging->descriptor);
    errno = EEXIST;
    for (int attempt = 0; !staging->named && errno == EEXIST && attempt < NAME_ATTEMPTS; attempt++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        unsigned long long tag = scramble((uint64_t)getpid() << 32 | (uint64_t)now.tv_nsec);
        if (snprintf(hidden_path, sizeof hidden_path, "%s/.spmv-%016llx", staging->folder, tag) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        hidden_path_in_use = true;
        if (staging->descriptor >= 0) {
            staging->named = linkat(AT_FDCWD, link, AT_FDCWD, hidden_path, AT_SYMLINK_FOLLOW) == 0;
        } else {
            staging->descriptor = open(hidden_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
            staging->named = staging->descriptor >= 0;
        }
        hidden_path_in_use = staging->named;
    }
    return staging->named;
}

/* Some file systems have no owners or modes, so neither failure matters. If the group cannot be kept, its
 * rights do not pass to another. */
static void inherit(int descriptor, const struct stat *replaced)
{
    bool same_group = fchown(descriptor, replaced->st_uid, replaced->st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, replaced->st_gid) == 0;
    fchmod(descriptor, replaced->st_mode & (same_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
}

bool staging_open(struct staging *staging, const char *path, const char *folder, const struct stat *replaced)
{
    pthread_mutex_lock(&turn);
    guard_signals(true);
    *staging = (struct staging){.path = path, .folder = folder, .descriptor = -1};
    mode_t mode = replaced ? PRIVATE_MODE : NEW_FILE_MODE;
    if (access(DESCRIPTORS, X_OK) == 0)
        staging->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    if (staging->descriptor < 0 && !take_hidden_name(staging, mode))
        return false;
    if (replaced)
        inherit(staging->descriptor, replaced);
    return true;
}

bool staging_publish(struct staging *staging)
{
    if ((fsync(staging->descriptor) != 0 && errno != EINVAL) || !take_hidden_name(staging, 0))
        return false;
    int closed = close(staging->descriptor); /* NFS may report a full disk only now */
    staging->descriptor = -1;
    if (closed != 0 || rename(hidden_path, staging->path) != 0)
        return false;
    hidden_path_in_use = staging->named = false;

    /* Makes the new name durable. If that fails, a crash brings back the old file, whole. */
    int folder = open(staging->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

void staging_close(struct staging *staging)
{
    if (staging->descriptor >= 0)
        close(staging->descriptor);
    if (staging->named)
        unlink(hidden_path);
    hidden_path_in_use = false;
    guard_signals(false);
    pthread_mutex_unlock(&turn);
}
