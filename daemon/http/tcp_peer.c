/* Whose socket is at the other end of a TCP connection within this host. */
#include "daemon/http/caller.h"

#include "daemon/process/tcp.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <string.h>
#include <unistd.h>

static void name_end(const struct tcp_address *end, uint32_t host[4], uint16_t *port)
{
    if (end->any.sa_family == AF_INET6) {
        memcpy(host, &end->v6.sin6_addr, sizeof end->v6.sin6_addr);
        *port = end->v6.sin6_port;
    } else {
        host[0] = end->v4.sin_addr.s_addr;
        *port = end->v4.sin_port;
    }
}

/* See sock_diag(7). The kernel has queued its answer by the time that send returns. */
static bool look_up(const struct inet_diag_req_v2 *wanted, struct inet_diag_msg *found)
{
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } question = {
        {.nlmsg_len = sizeof question, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
        *wanted};
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } answer = {0};
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return false;
    bool answered = send(kernel, &question, sizeof question, 0) == sizeof question &&
                    recv(kernel, &answer, sizeof answer, 0) == sizeof answer &&
                    answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
    close(kernel);
    *found = answer.body;
    return answered;
}

bool caller_is_own_user(int connection)
{
    struct tcp_address own = {0}, peer = {0};
    socklen_t own_size = sizeof own, peer_size = sizeof peer;
    if (getsockname(connection, &own.any, &own_size) != 0 ||
        getpeername(connection, &peer.any, &peer_size) != 0)
        return false;
    /* The kernel finds an IPv4 connection under either form of its addresses, plain or mapped into IPv6. */
    struct inet_diag_req_v2 wanted = {.sdiag_family = (uint8_t)peer.any.sa_family,
                                      .sdiag_protocol = IPPROTO_TCP,
                                      .id.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
    name_end(&peer, wanted.id.idiag_src, &wanted.id.idiag_sport);
    name_end(&own, wanted.id.idiag_dst, &wanted.id.idiag_dport);
    /* For want of a connection it gives whatever listens on that port. A socket that has been closed has no
     * inode, and may pass for root's. */
    struct inet_diag_msg found;
    return look_up(&wanted, &found) && found.id.idiag_dport == wanted.id.idiag_dport &&
           found.idiag_inode != 0 && found.idiag_uid == geteuid();
}
