/* The two written forms of a twin's links: its own JSON, and a data sheet's. */
#include "profiler/machine/twin/sheet_fields.h"
#include "profiler/machine/twin/twin.h"

#include <stdlib.h>
#include <string.h>

static json_t *link_to_json(const struct twin *twin, enum link_level level)
{
    struct link link = twin_link(twin, level);
    const struct link *known = &twin->links.levels[level];
    json_t *points = json_array();
    for (const struct link_point *point = link.points; point < link.points + link.point_count; point++)
        points = with_element(points, json_pack("{s:i, s:f}", "ranks", point->ranks, "bytes_per_second",
                                                point->bytes_per_second));
    return json_pack("{s:f, s:o, s:{s:s, s:s}, s:{s:b, s:b}}", "latency_seconds", link.latency_seconds.value,
                     "bandwidths", points, "basis", "latency_seconds",
                     basis_names[link.latency_seconds.basis], "bandwidths", basis_names[link.bandwidth_basis],
                     "typical", "latency_seconds", !quantity_is_known(known->latency_seconds), "bandwidths",
                     known->point_count == 0);
}

json_t *links_to_json(const struct twin *twin)
{
    json_t *json = json_object();
    for (enum link_level level = 0; level < LINK_LEVELS; level++)
        json = with_member(json, link_level_names[level], link_to_json(twin, level));
    return json;
}

static int compare_points(const void *left, const void *right)
{
    return ((const struct link_point *)left)->ranks - ((const struct link_point *)right)->ranks;
}

static void check_table(struct fields *fields, const char *name, size_t given, struct link *link)
{
    qsort(link->points, link->point_count, sizeof *link->points, compare_points);
    bool valid = given > 0 && given <= LINK_POINTS_MAX && link->points[0].ranks == 1;
    for (int i = 1; i < link->point_count; i++)
        valid &= link->points[i].ranks > link->points[i - 1].ranks;
    _Static_assert(LINK_POINTS_MAX == 40, "the message says so");
    if (!valid && !fields->failed)
        fields_refuse(fields, name, "a table for up to 40 different numbers of ranks, among them 1");
}

static void read_number(struct fields *fields, const char *name, enum measure measure, double *value)
{
    struct error cause;
    fields_number(fields, name, 0, 1e24, value);
    if (!fields->failed && !amount_check(*value, measure, &cause))
        fields->failed = !FAIL(fields->error, ERROR_INVALID, "\"%s\" %s", name, cause.message);
}

static bool link_from_json(const json_t *json, struct link *link, struct error *error)
{
    struct fields fields = fields_open(json, "it", error);
    const json_t *typical = json_object_get(json, "typical"), *points = json_object_get(json, "bandwidths");
    if (!json_is_true(json_object_get(typical, "latency_seconds"))) {
        read_number(&fields, "latency_seconds", MEASURE_LINK_LATENCY, &link->latency_seconds.value);
        link->latency_seconds.basis = fields_basis(&fields, "latency_seconds");
    }
    if (json_is_true(json_object_get(typical, "bandwidths")))
        return !fields.failed;
    link->bandwidth_basis = fields_basis(&fields, "bandwidths");
    for (size_t i = 0; i < json_array_size(points) && i < LINK_POINTS_MAX && !fields.failed; i++) {
        struct link_point *point = &link->points[link->point_count++];
        struct fields own = fields_open(json_array_get(points, i), "a bandwidth", error);
        fields_int(&own, "ranks", 1, LINK_RANKS_MAX, &point->ranks);
        read_number(&own, "bytes_per_second", MEASURE_LINK_BANDWIDTH, &point->bytes_per_second);
        fields.failed = own.failed;
    }
    check_table(&fields, "bandwidths", json_array_size(points), link);
    return !fields.failed;
}

static void read_table(struct fields *fields, json_t *table, struct link *link)
{
    struct fields entries = fields_open(table, "\"bandwidth\"", fields->error);
    link->bandwidth_basis = BASIS_STATED;
    for (void *at = json_object_iter(table); at && !entries.failed && link->point_count < LINK_POINTS_MAX;
         at = json_object_iter_next(table, at)) {
        const char *key = json_object_iter_key(at);
        long ranks = key[strspn(key, "0123456789")] ? 0 : strtol(key, NULL, 10);
        if (ranks < 1 || ranks > LINK_RANKS_MAX) {
            entries.failed = !FAIL(fields->error, ERROR_INVALID,
                                   "\"bandwidth\" is keyed by numbers of ranks from 1 to %d, not \"%.40s\"",
                                   LINK_RANKS_MAX, key);
            break;
        }
        struct quantity rate = sheet_amount(&entries, key, MEASURE_LINK_BANDWIDTH);
        link->points[link->point_count++] = (struct link_point){(int)ranks, rate.value};
        if (rate.basis == BASIS_ESTIMATED)
            link->bandwidth_basis = BASIS_ESTIMATED;
    }
    fields->failed = entries.failed;
    check_table(fields, "bandwidth", json_object_size(table), link);
}

static bool link_from_sheet(const json_t *json, struct link *link, struct error *error)
{
    struct fields fields = sheet_open_part(json, "it", " latency bandwidth measured ", error);
    fields.optional = true;
    link->latency_seconds = sheet_amount(&fields, "latency", MEASURE_LINK_LATENCY);
    const json_t *bandwidth = fields_member(&fields, "bandwidth");
    if (json_is_object(bandwidth)) {
        read_table(&fields, (json_t *)bandwidth, link);
    } else if (bandwidth) {
        struct quantity rate = sheet_amount(&fields, "bandwidth", MEASURE_LINK_BANDWIDTH);
        link->bandwidth_basis = rate.basis;
        link->points[link->point_count++] = (struct link_point){1, rate.value};
    }
    bool measured = false;
    fields_bool(&fields, "measured", &measured);
    if (measured && link->latency_seconds.basis == BASIS_STATED)
        link->latency_seconds.basis = BASIS_MEASURED;
    if (measured && link->bandwidth_basis == BASIS_STATED)
        link->bandwidth_basis = BASIS_MEASURED;
    return !fields.failed;
}

static bool read_levels(const json_t *json, bool (*read)(const json_t *, struct link *, struct error *),
                        struct links *links, struct error *error)
{
    *links = (struct links){0};
    if (!json || json_is_null(json))
        return true;
    if (sheet_open_part(json, "\"communication\"", " within_socket between_sockets between_nodes ", error)
            .failed)
        return false;
    for (int level = 0; level < LINK_LEVELS; level++) {
        const json_t *member = json_object_get(json, link_level_names[level]);
        if (member && !read(member, &links->levels[level], error))
            return sheet_fail_in(link_level_names[level], 0, error);
    }
    return true;
}

bool links_from_json(const json_t *json, struct links *links, struct error *error)
{
    return read_levels(json, link_from_json, links, error);
}

bool links_from_sheet(const json_t *json, struct links *links, struct error *error)
{
    return read_levels(json, link_from_sheet, links, error);
}

static json_t *amount_to_sheet(double value, enum basis basis, enum measure measure)
{
    return json_sprintf("%s%s", basis == BASIS_ESTIMATED ? "~" : "", amount_spell(value, measure).text);
}

static json_t *link_to_sheet(const struct link *link)
{
    struct quantity latency = link->latency_seconds;
    json_t *json = json_object();
    if (latency.basis == BASIS_MEASURED && link->bandwidth_basis == BASIS_MEASURED)
        json = with_member(json, "measured", json_true());
    if (quantity_is_known(latency))
        json =
            with_member(json, "latency", amount_to_sheet(latency.value, latency.basis, MEASURE_LINK_LATENCY));
    if (link->point_count == 0)
        return json;
    json_t *table = json_object();
    for (const struct link_point *point = link->points; point < link->points + link->point_count; point++) {
        char key[16];
        snprintf(key, sizeof key, "%d", point->ranks);
        table = with_member(
            table, key,
            amount_to_sheet(point->bytes_per_second, link->bandwidth_basis, MEASURE_LINK_BANDWIDTH));
    }
    return with_member(json, "bandwidth", table);
}

json_t *links_to_sheet(const struct links *links)
{
    json_t *json = json_object();
    for (int level = 0; level < LINK_LEVELS; level++) {
        const struct link *link = &links->levels[level];
        if (link->point_count > 0 || quantity_is_known(link->latency_seconds))
            json = with_member(json, link_level_names[level], link_to_sheet(link));
    }
    return json;
}
