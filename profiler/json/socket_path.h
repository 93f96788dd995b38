/* Where the daemon listens and its callers look, when nobody says otherwise. */
#ifndef SPMV_PROFILER_JSON_SOCKET_PATH_H
#define SPMV_PROFILER_JSON_SOCKET_PATH_H

/* The size of sun_path on Linux. */
enum { SOCKET_PATH_BYTES = 108, SOCKET_PATHS_MAX = 4 };

#define SYSTEM_SOCKET_PATH "/run/spmvd/spmvd.sock"

/* While a daemon starts, it listens under its socket's path with this ending, and accepts nothing. Whoever
 * connects there is cut off once the socket itself has appeared. */
#define STARTING_ENDING "~"

/* Fills `paths` in order of preference and returns how many there are: the user's runtime folders that exist
 * and are theirs, a folder of their own under /tmp, and the system's socket. A daemon takes the first.
 * Callers try them all, because a batch job and a login shell seldom agree on XDG_RUNTIME_DIR. */
int socket_default_paths(char paths[SOCKET_PATHS_MAX][SOCKET_PATH_BYTES]);

#endif
