#include "profiler/core/host/cgroup.h"

#include "kernels/base/numbers.h"
#include "profiler/core/host/system_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Page cache counts as used, but is given up on demand. Shared memory and tmpfs are on neither of its lists.
 */
static void tighten_memory(struct cgroup_limits *limits, const char *folder, const char *limit_name,
                           const char *usage_name, const char *active_label, const char *inactive_label)
{
    int64_t limit = system_file_number(folder, limit_name);
    if (limit < 0 || limit > INT64_MAX / 2)
        return;
    char text[4096];
    system_file_read(folder, "memory.stat", text, sizeof text);
    int64_t used = system_file_number(folder, usage_name) - system_text_field(text, active_label, 0) -
                   system_text_field(text, inactive_label, 0);
    limits->free_bytes = min64(limits->free_bytes, max64(0, limit - max64(0, used)));
}

static void tighten_cpus(struct cgroup_limits *limits, int64_t quota, int64_t period)
{
    if (quota > 0 && period > 0)
        limits->cpus = min64(limits->cpus, divide_up(quota, period));
}

static void read_version_2(struct cgroup_limits *limits, const char *folder)
{
    char text[64];
    char *period = text;
    system_file_read(folder, "cpu.max", text, sizeof text);
    int64_t quota = strtoll(text, &period, 10);
    tighten_cpus(limits, quota, strtoll(period, NULL, 10));
    tighten_memory(limits, folder, "memory.max", "memory.current", "\nactive_file ", "\ninactive_file ");
}

static void read_version_1_cpu(struct cgroup_limits *limits, const char *folder)
{
    tighten_cpus(limits, system_file_number(folder, "cpu.cfs_quota_us"),
                 system_file_number(folder, "cpu.cfs_period_us"));
}

static void read_version_1_memory(struct cgroup_limits *limits, const char *folder)
{
    tighten_memory(limits, folder, "memory.limit_in_bytes", "memory.usage_in_bytes", "\ntotal_active_file ",
                   "\ntotal_inactive_file ");
}

static const struct hierarchy {
    const char *controllers; /* as /proc/self/cgroup lists them */
    const char *mount;
    void (*read)(struct cgroup_limits *limits, const char *folder);
} hierarchies[] = {
    {"::", "", read_version_2},
    {":cpu,cpuacct:", "/cpu,cpuacct", read_version_1_cpu},
    {":cpu:", "/cpu", read_version_1_cpu},
    {":memory:", "/memory", read_version_1_memory},
};

struct cgroup_limits cgroup_read_limits(const char *root)
{
    struct cgroup_limits limits = {INT64_MAX, INT64_MAX};
    char groups[4096];
    system_file_read(root, "proc/self/cgroup", groups, sizeof groups);
    for (size_t i = 0; i < COUNT_OF(hierarchies); i++) {
        const char *group = strstr(groups, hierarchies[i].controllers);
        if (!group)
            continue;
        group += strlen(hierarchies[i].controllers);
        int length = (int)strcspn(group, "\n");
        for (length = length == 1 ? 0 : length; length >= 0; length--) {
            char folder[PATH_MAX];
            if (length > 0 && group[length] != '/' && group[length] != '\n' && group[length] != '\0')
                continue;
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%.*s", root, hierarchies[i].mount, length,
                     group);
            hierarchies[i].read(&limits, folder);
        }
    }
    return limits;
}
