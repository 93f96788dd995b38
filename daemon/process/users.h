/* The system's users and groups. */
#ifndef SPMV_DAEMON_PROCESS_USERS_H
#define SPMV_DAEMON_PROCESS_USERS_H

#include <stdbool.h>
#include <sys/types.h>

/* Root and the daemon's user, whatever their groups. */
bool user_always_administers(uid_t user);

/* Whether the daemon runs as root or as the user spmvd. May wait for a directory server. */
bool daemon_has_system_user(void);

/* By the directory as it is now, for which this may wait. False if that has no answer. */
bool user_is_in_group(uid_t user, gid_t group);

enum { USER_NAME_BYTES = 256 };

/* False for a user without one. May wait for a directory server. */
bool user_find_name(uid_t user, char name[USER_NAME_BYTES]);

/* By the kernel's own list for a Unix connection, as it was when that was made: no directory server is asked.
 */
bool peer_has_group(int connection, gid_t group);

#endif
