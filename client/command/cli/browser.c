#include "client/command/cli/browser.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

bool browser_is_at_hand(void)
{
    return (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) && !is_set("SSH_CONNECTION");
}

/* The runtime folder is emptied at logout, and the page with it. */
static bool write_redirect(const char *url, char path[PATH_MAX], struct error *error)
{
    static const char suffix[] = ".html";
    const char *folders[] = {getenv("XDG_RUNTIME_DIR"), "/tmp"};
    int file = -1;
    for (int i = 0; i < 2 && file < 0; i++)
        if (folders[i] && folders[i][0] == '/') {
            snprintf(path, PATH_MAX, "%s/spmv-dashboard-XXXXXX%s", folders[i], suffix);
            file = mkostemps(path, (int)strlen(suffix), O_CLOEXEC);
        }
    if (file < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot create %s: %m", path);
    bool written = dprintf(file,
                           "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>spmvd</title>\n"
                           "<meta http-equiv=\"refresh\" content=\"0; url=%s\">\n"
                           "<p><a href=\"%s\">Open the dashboard</a></p>\n",
                           url, url) > 0 ||
                   FAIL(error, ERROR_SYSTEM, "cannot write %s: %m", path);
    close(file);
    return written;
}

/* Does not wait, since xdg-open may last as long as the browser. */
static int launch(char *path)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    char *argv[] = {"xdg-open", path, NULL};
    pid_t process = 0;
    int failure = posix_spawnp(&process, argv[0], &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool browser_open(const char *url, struct error *error)
{
    char path[PATH_MAX];
    if (!write_redirect(url, path, error))
        return false;
    int failure = launch(path);
    if (failure)
        unlink(path);
    return !failure || FAIL(error, ERROR_SYSTEM, "cannot run xdg-open: %s", strerror(failure));
}
