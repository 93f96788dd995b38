/* The state folder: where it is, and that only one daemon has it. */
#ifndef SPMV_DAEMON_PROCESS_STATE_H
#define SPMV_DAEMON_PROCESS_STATE_H

#include "daemon/process/folders.h"

enum claim {
    CLAIM_HELD,
    CLAIM_READ_ONLY, /* held, but the folder cannot be written at present */
    CLAIM_UNLOCKED,  /* the folder cannot be created or locked, so it must not be written */
    CLAIM_TAKEN,     /* by another daemon */
};

/* `named` or, if that is empty, the default. False for a user without a home. */
bool state_locate(const char *named, const char *host_name, char folder[FOLDER_BYTES]);

/* Creates and locks that folder, or one on the node in place of a default that cannot be written. Sets `lock`
 * to a descriptor to close at the end or to -1, and `error` unless it returns CLAIM_HELD. */
enum claim state_claim(const char *named, const char *host_name, char folder[FOLDER_BYTES], int *lock,
                       struct error *error);

#endif
