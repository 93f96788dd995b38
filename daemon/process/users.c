#include "daemon/process/users.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { ENTRY_BYTES = 4096 };

static bool lists_group(const gid_t *groups, size_t count, gid_t group)
{
    for (size_t i = 0; i < count; i++)
        if (groups[i] == group)
            return true;
    return false;
}

bool peer_has_group(int connection, gid_t group)
{
    socklen_t bytes = 0;
    getsockopt(connection, SOL_SOCKET, SO_PEERGROUPS, NULL, &bytes);
    gid_t *groups = bytes ? malloc(bytes) : NULL;
    bool found = groups && getsockopt(connection, SOL_SOCKET, SO_PEERGROUPS, groups, &bytes) == 0 &&
                 lists_group(groups, bytes / sizeof *groups, group);
    free(groups);
    return found;
}

bool user_always_administers(uid_t user)
{
    return user == 0 || user == geteuid();
}

bool daemon_has_system_user(void)
{
    char name[USER_NAME_BYTES];
    return geteuid() == 0 || (user_find_name(geteuid(), name) && strcmp(name, "spmvd") == 0);
}

bool user_is_in_group(uid_t user, gid_t group)
{
    struct passwd entry, *found = NULL;
    char strings[ENTRY_BYTES];
    getpwuid_r(user, &entry, strings, sizeof strings, &found);
    int count = NGROUPS_MAX + 1;
    gid_t *groups = found ? malloc((size_t)count * sizeof *groups) : NULL;
    bool member = groups && getgrouplist(found->pw_name, found->pw_gid, groups, &count) >= 0 &&
                  lists_group(groups, (size_t)count, group);
    free(groups);
    return member;
}

bool user_find_name(uid_t user, char name[USER_NAME_BYTES])
{
    struct passwd entry, *found = NULL;
    char strings[ENTRY_BYTES];
    getpwuid_r(user, &entry, strings, sizeof strings, &found);
    snprintf(name, USER_NAME_BYTES, "%s", found ? found->pw_name : "");
    return found;
}
