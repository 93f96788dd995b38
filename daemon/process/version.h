/* The release that this daemon is. */
#ifndef SPMV_DAEMON_PROCESS_VERSION_H
#define SPMV_DAEMON_PROCESS_VERSION_H

extern const char daemon_version[];

#endif
