#include "daemon/http/caller.h"

#include "daemon/config/settings.h"
#include "daemon/process/users.h"

#include <sys/socket.h>
#include <unistd.h>

struct caller caller_identify(int connection, gid_t admin_group)
{
    int domain = AF_UNSPEC;
    struct ucred peer;
    socklen_t domain_size = sizeof domain, peer_size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_DOMAIN, &domain, &domain_size) != 0 || domain != AF_UNIX ||
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) != 0)
        return (struct caller){.known = false};
    bool administrator =
        user_always_administers(peer.uid) ||
        (admin_group != NO_GROUP && (peer.gid == admin_group || peer_has_group(connection, admin_group)));
    return (struct caller){
        .known = true, .administrator = administrator, .user = peer.uid, .process = peer.pid};
}

struct caller caller_owner(void)
{
    return (struct caller){.owns_daemon = true, .user = geteuid()};
}
