/* A request's body as it arrives: in memory while it is short, and then on disk. Spooling means that a slow
 * sender holds no worker, and many senders little memory. */
#ifndef SPMV_DAEMON_HTTP_SERVER_BODY_H
#define SPMV_DAEMON_HTTP_SERVER_BODY_H

#include "daemon/http/reply.h"

enum { BODY_MEMORY_BYTES = 128 << 10 };

/* Zero is an empty one. */
struct body {
    bool is_json;
    int64_t bytes;
    char *pending; /* what is not in the file */
    size_t pending_bytes, capacity;
    int file; /* has no name, so it vanishes with the daemon; 0 until it is needed */
};

/* All fill `refusal` when they fail. The first two never wait. */
bool body_admit(const struct body *body, const struct limits *limits, int64_t bytes, struct reply *refusal);
bool body_append(struct body *body, const char *data, size_t bytes, struct reply *refusal);

/* Moves what is pending to the file. */
bool body_spool(struct body *body, struct reply *refusal);

/* Parses JSON into a new reference, or else leaves the whole body in the file, rewound. */
bool body_finish(struct body *body, json_t **json, struct reply *refusal);

/* Leaves the body empty. Closing a long file takes a while. */
void body_release(struct body *body);

#endif
