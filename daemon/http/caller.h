/* Who is on the other end of a connection. */
#ifndef SPMV_DAEMON_HTTP_CALLER_H
#define SPMV_DAEMON_HTTP_CALLER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct caller {
    bool known; /* by peer credentials, or on TCP by a token */
    bool administrator;
    bool by_token;
    bool owns_daemon; /* which is a user's own; on TCP that admits the caller, but does not make them known */
    uid_t user;
    pid_t process; /* 0 if it is in another PID namespace */
};

enum { ANONYMOUS = -1 };

/* Whose limits a caller is under. All strangers count as one user. */
static inline int64_t caller_user(const struct caller *caller)
{
    return caller->known || caller->owns_daemon ? (int64_t)caller->user : ANONYMOUS;
}

/* Administrators are root, the daemon's user and the members of `admin_group`, which may be NO_GROUP. */
struct caller caller_identify(int connection, gid_t admin_group);

/* Whether the daemon's user has made this TCP connection. Asks the kernel, and never waits. False if it
 * cannot say, or if the other socket is elsewhere or closed. */
bool caller_is_own_user(int connection);

/* That user, on TCP without a token. */
struct caller caller_owner(void);

#endif
