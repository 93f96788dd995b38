#include "daemon/http/router.h"

#include <string.h>

enum route_pace route_pace(const struct route *route, const json_t *query)
{
    return route->waits_with && json_object_get(query, route->waits_with) ? PACE_WAITING : route->pace;
}

const struct route *route_numbered(const struct route *const *tables, int number)
{
    for (; *tables; tables++)
        for (const struct route *route = *tables; route->method; route++)
            if (--number == 0)
                return route;
    return NULL;
}

static bool matches(const char *pattern, const char *path, char subject[SUBJECT_BYTES])
{
    subject[0] = '\0';
    size_t before = strcspn(pattern, "{");
    if (!pattern[before])
        return strcmp(pattern, path) == 0;
    if (strncmp(pattern, path, before) != 0)
        return false;
    size_t length = strcspn(path + before, "/");
    snprintf(subject, SUBJECT_BYTES, "%.*s", (int)length, path + before);
    return length > 0 && length < SUBJECT_BYTES &&
           strcmp(strchr(pattern, '}') + 1, path + before + length) == 0;
}

const struct route *route_find(const struct route *const *tables, const char *method, const char *path,
                               int *number, char subject[SUBJECT_BYTES], char allow[ALLOW_BYTES])
{
    allow[0] = '\0';
    *number = 0;
    for (int passed = 1; *tables; tables++)
        for (const struct route *route = *tables; route->method; route++, passed++) {
            if (!matches(route->path, path, subject))
                continue;
            bool is_get = strcmp(route->method, "GET") == 0;
            if (strcmp(route->method, method) == 0 || (is_get && strcmp(method, "HEAD") == 0)) {
                allow[0] = '\0';
                *number = passed;
                return route;
            }
            size_t used = strlen(allow);
            snprintf(allow + used, ALLOW_BYTES - used, "%s%s", used ? ", " : "",
                     is_get ? "GET, HEAD" : route->method);
        }
    return NULL;
}
