#include "profiler/machine/confine/memory_cap.h"

#include "profiler/core/host/system_file.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct {
    int resource;
    int statm_column;
} kinds[] = {[MEMORY_MAPPED] = {RLIMIT_AS, 0}, [MEMORY_WRITABLE] = {RLIMIT_DATA, 5}};

static rlim_t held_bytes(enum memory_kind kind)
{
    char text[256], *cursor = text;
    system_file_read("/proc/self", "statm", text, sizeof text);
    rlim_t pages = 0;
    for (int column = 0; column <= kinds[kind].statm_column; column++)
        pages = strtoull(cursor, &cursor, 10);
    return pages * sysconf(_SC_PAGESIZE);
}

int64_t memory_headroom_bytes(enum memory_kind kind)
{
    struct rlimit limit;
    if (getrlimit(kinds[kind].resource, &limit) != 0 || limit.rlim_cur > INT64_MAX)
        return INT64_MAX;
    rlim_t held = held_bytes(kind);
    return limit.rlim_cur > held ? (int64_t)(limit.rlim_cur - held) : 0;
}

bool memory_cap(enum memory_kind kind, int64_t bytes)
{
    struct rlimit limit;
    if (getrlimit(kinds[kind].resource, &limit) != 0)
        return false;
    rlim_t cap = held_bytes(kind) + bytes;
    return limit.rlim_cur <= cap ||
           setrlimit(kinds[kind].resource, &(struct rlimit){cap, limit.rlim_max}) == 0;
}
