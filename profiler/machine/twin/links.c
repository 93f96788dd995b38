#include "profiler/machine/twin/twin.h"

#include "kernels/base/numbers.h"

#include <math.h>

const char *const link_level_names[LINK_LEVELS] = {"within_socket", "between_sockets", "between_nodes"};
const char *const link_level_words[LINK_LEVELS] = {"within a socket", "between sockets", "between nodes"};

/* Round figures for shared memory, and for one adapter of 100 Gbit/s. */
static const struct {
    double latency_seconds, rank_bytes_per_second;
} typical[LINK_LEVELS] = {{0.4e-6, 8e9}, {0.8e-6, 5e9}, {1.5e-6, 10e9}};
static const double adapter_bytes_per_second = 12e9;

double link_bandwidth(const struct link *link, int ranks)
{
    const struct link_point *point = link->points, *last = point + link->point_count - 1;
    while (point < last && point[1].ranks <= ranks)
        point++;
    if (point == last)
        return point->bytes_per_second;
    double way = (double)(ranks - point->ranks) / (point[1].ranks - point->ranks);
    return point->bytes_per_second + way * (point[1].bytes_per_second - point->bytes_per_second);
}

double link_peak_bandwidth(const struct link *link)
{
    double peak = 0;
    for (int i = 0; i < link->point_count; i++)
        peak = fmax(peak, link->points[i].bytes_per_second);
    return peak;
}

void links_update(struct links *links, const struct links *newer)
{
    for (int level = 0; level < LINK_LEVELS; level++) {
        struct link *link = &links->levels[level];
        const struct link *news = &newer->levels[level];
        struct quantity latency =
            quantity_is_known(news->latency_seconds) ? news->latency_seconds : link->latency_seconds;
        if (news->point_count > 0)
            *link = *news;
        link->latency_seconds = latency;
    }
}

/* A copy reads and writes each byte, and the way between sockets is about half as wide as memory. */
static double typical_ceiling(const struct twin *twin, enum link_level level)
{
    double socket = twin->machine.levels[twin->machine.level_count - 1].total_bytes_per_second /
                    (double)max64(1, twin->packages);
    if (level == LINK_BETWEEN_NODES)
        return adapter_bytes_per_second;
    /* To three digits, so that it is the same for a twin that has been written out and read back. */
    double ceiling = fmax(1e6, socket / (level == LINK_WITHIN_SOCKET ? 2 : 4));
    double unit = pow(10, floor(log10(ceiling)) - 2);
    return unit * round(ceiling / unit);
}

/* Further ranks add as much as each has at the last point, until they reach the ceiling. */
static void rise_to(struct link *link, double ceiling)
{
    struct link_point last = link->points[link->point_count - 1];
    double each = last.bytes_per_second / last.ranks;
    int ranks = (int)fmin(LINK_RANKS_MAX, ceil(ceiling / each));
    if (ranks > last.ranks && ceiling > last.bytes_per_second)
        link->points[link->point_count++] = (struct link_point){ranks, fmin(ceiling, ranks * each)};
}

struct link twin_link(const struct twin *twin, enum link_level level)
{
    struct link link = twin->links.levels[level];
    if (!quantity_is_known(link.latency_seconds))
        link.latency_seconds = quantity_of(typical[level].latency_seconds, BASIS_ESTIMATED);
    if (link.point_count == 0) {
        double ceiling = typical_ceiling(twin, level);
        link.bandwidth_basis = BASIS_ESTIMATED;
        link.points[link.point_count++] =
            (struct link_point){1, fmin(ceiling, typical[level].rank_bytes_per_second)};
        rise_to(&link, ceiling);
    }
    return link;
}

struct links twin_links(const struct twin *twin)
{
    struct links links;
    for (enum link_level level = 0; level < LINK_LEVELS; level++) {
        struct link *link = &links.levels[level];
        *link = twin_link(twin, level);
        if (level != LINK_BETWEEN_NODES && link->bandwidth_basis == BASIS_MEASURED &&
            link->points[link->point_count - 1].ranks < twin->cores / max64(1, twin->packages))
            rise_to(link, typical_ceiling(twin, level));
    }
    return links;
}
