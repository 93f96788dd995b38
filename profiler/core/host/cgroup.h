/* The limits that control groups, of either version, put on this process. */
#ifndef SPMV_PROFILER_CORE_HOST_CGROUP_H
#define SPMV_PROFILER_CORE_HOST_CGROUP_H

#include <stdint.h>

struct cgroup_limits {
    int64_t cpus;       /* the CPU quota, rounded up; INT64_MAX without one */
    int64_t free_bytes; /* likewise */
};

/* The tightest over the process's groups and their ancestors. `root` is "" but in tests, which pass a folder
 * that holds a proc and a sys of their own. */
struct cgroup_limits cgroup_read_limits(const char *root);

#endif
