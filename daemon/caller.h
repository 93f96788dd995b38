/* Who is on the other end of a connection. */
#ifndef SPMV_DAEMON_CALLER_H
#define SPMV_DAEMON_CALLER_H

#include "daemon/call.h"

/* Administrators are root, the daemon's user and the members of `admin_group`, which may be NO_GROUP. */
struct caller caller_identify(int connection, gid_t admin_group);

/* Whether the daemon's user has made this TCP connection. */
bool caller_is_own_user(int connection);

/* That user, on TCP without a token. */
struct caller caller_owner(void);

/* Root and the daemon's user, whatever their groups. */
bool user_always_administers(uid_t user);

/* Whether the daemon runs as root or as the user spmvd. May wait for a directory server. */
bool daemon_has_system_user(void);

/* By the directory as it is now, for which this may wait. False if that has no answer. */
bool user_is_in_group(uid_t user, gid_t group);

enum { USER_NAME_BYTES = 256 };

/* False for a user without one. May wait for a directory server. */
bool user_find_name(uid_t user, char name[USER_NAME_BYTES]);

#endif
