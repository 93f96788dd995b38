/* What MPI messages cost, at each level of a cluster whose nodes are all like one twin. */
#ifndef SPMV_PROFILER_MACHINE_TWIN_LINKS_H
#define SPMV_PROFILER_MACHINE_TWIN_LINKS_H

#include "kernels/base/error.h"
#include "profiler/machine/twin/quantity.h"

enum link_level { LINK_WITHIN_SOCKET, LINK_BETWEEN_SOCKETS, LINK_BETWEEN_NODES, LINK_LEVELS };

extern const char *const link_level_names[LINK_LEVELS];
extern const char *const link_level_words[LINK_LEVELS]; /* as in "within a socket" */

enum { LINK_POINTS_MAX = 40, LINK_RANKS_MAX = 4096 };

struct link_point {
    int ranks;               /* that receive at once, in one socket, or between nodes in one node */
    double bytes_per_second; /* that they receive together */
};

/* Zeroed, nothing is known of it. */
struct link {
    struct quantity latency_seconds; /* of each message */
    enum basis bandwidth_basis;
    int point_count;                               /* by rising ranks, from 1; none if the basis is absent */
    struct link_point points[LINK_POINTS_MAX + 1]; /* the last is for twin_links to extend the table */
};

struct links {
    struct link levels[LINK_LEVELS];
};

/* BW(ranks): linear between the points, and level after the last. */
double link_bandwidth(const struct link *link, int ranks);

/* The highest of the table. */
double link_peak_bandwidth(const struct link *link);

/* Takes each latency and each table that `newer` knows. */
void links_update(struct links *links, const struct links *newer);

struct twin;

/* With typical figures, marked as estimated, for what the twin does not know. */
struct link twin_link(const struct twin *twin, enum link_level level);

/* The same at each level, for predictions. Within a node, a table that was measured on fewer ranks than a
 * socket has cores goes on at its last rate for each rank, up to what memory allows. */
struct links twin_links(const struct twin *twin);

/* A twin's "communication". It names the figures that are typical, and those are not read back. */
json_t *links_to_json(const struct twin *twin);
bool links_from_json(const json_t *json, struct links *links, struct error *error);

/* A data sheet's "communication". Only what is known is written. */
json_t *links_to_sheet(const struct links *links);
bool links_from_sheet(const json_t *json, struct links *links, struct error *error);

#endif
