/* Control groups, in a made-up /proc and /sys. */
#include "profiler/core/host/cgroup.h"

#include <ftw.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

#define GROUPS "sys/fs/cgroup/"
#define UNLIMITED INT64_MAX

static char root[PATH_MAX / 2];

static int make_root(void **state)
{
    (void)state;
    const char *folder = getenv("TMPDIR");
    snprintf(root, sizeof root, "%s/spmv-cgroup-XXXXXX", folder ? folder : "/tmp");
    return mkdtemp(root) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path + strlen(root) + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_limits(int64_t cpus, int64_t free_bytes)
{
    struct cgroup_limits limits = cgroup_read_limits(root);
    assert_int_equal(limits.cpus, cpus);
    assert_int_equal(limits.free_bytes, free_bytes);
}

static void missing_unset_or_garbled_files_set_no_limit(void **state)
{
    (void)state;
    assert_limits(UNLIMITED, UNLIMITED);
    put("proc/self/cgroup", "0::/job\n");
    assert_limits(UNLIMITED, UNLIMITED);
    put(GROUPS "job/cpu.max", "max 100000\n");
    put(GROUPS "job/memory.max", "max\n");
    put(GROUPS "job/memory.current", "4096\n");
    assert_limits(UNLIMITED, UNLIMITED);
    put(GROUPS "job/cpu.max", "50000 0\n");
    put(GROUPS "job/memory.max", "");
    assert_limits(UNLIMITED, UNLIMITED);
}

static void a_quota_rounds_up_and_page_cache_counts_as_free(void **state)
{
    (void)state;
    put("proc/self/cgroup", "0::/\n");
    put(GROUPS "cpu.max", "250000 100000\n");
    put(GROUPS "memory.max", "1000\n");
    put(GROUPS "memory.current", "700\n");
    assert_limits(3, 300);
    put(GROUPS "memory.stat", "anon 350\nfile 350\nshmem 50\ninactive_file 200\nactive_file 100\n");
    assert_limits(3, 600);
    put(GROUPS "cpu.max", "1000 100000\n");
    put(GROUPS "memory.current", "5000\n");
    assert_limits(1, 0);
}

static void the_tightest_ancestor_counts_and_no_other_group(void **state)
{
    (void)state;
    put("proc/self/cgroup", "0::/batch/job12/step\n");
    put(GROUPS "batch/job12/step/cpu.max", "800000 100000\n");
    put(GROUPS "batch/job12/step/memory.max", "600\n");
    put(GROUPS "batch/job12/step/memory.current", "100\n");
    put(GROUPS "batch/job1/cpu.max", "100000 100000\n");
    put(GROUPS "batch/job12/step/child/cpu.max", "100000 100000\n");
    assert_limits(8, 500);
    put(GROUPS "batch/job12/cpu.max", "400000 100000\n");
    put(GROUPS "batch/memory.max", "9000\n");
    put(GROUPS "batch/memory.current", "8800\n");
    assert_limits(4, 200);
}

static void version_1_has_a_hierarchy_for_each_controller(void **state)
{
    (void)state;
    put("proc/self/cgroup", "5:cpuset:/other\n4:memory:/a\n3:cpu,cpuacct:/b\n0::/\n");
    put(GROUPS "cpu,cpuacct/b/cpu.cfs_quota_us", "-1\n");
    put(GROUPS "cpu,cpuacct/b/cpu.cfs_period_us", "100000\n");
    put(GROUPS "memory/a/memory.limit_in_bytes", "9223372036854771712\n");
    put(GROUPS "memory/a/memory.usage_in_bytes", "700\n");
    put(GROUPS "memory/a/memory.stat",
        "cache 300\ninactive_file 50\nactive_file 10\ntotal_inactive_file 120\ntotal_active_file 80\n");
    assert_limits(UNLIMITED, UNLIMITED);
    put(GROUPS "cpu,cpuacct/b/cpu.cfs_quota_us", "200000\n");
    put(GROUPS "memory/a/memory.limit_in_bytes", "1000\n");
    assert_limits(2, 500);
}

/* A container sees its own group at the mount point, under the name that the host gave it. */
static void a_group_that_is_not_mounted_falls_back_on_the_mount_point(void **state)
{
    (void)state;
    put("proc/self/cgroup", "3:cpu:/containers/1f2e");
    put(GROUPS "cpu/cpu.cfs_quota_us", "600000\n");
    put(GROUPS "cpu/cpu.cfs_period_us", "100000\n");
    assert_limits(6, UNLIMITED);
}

#define IN_A_TREE(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_A_TREE(missing_unset_or_garbled_files_set_no_limit),
        IN_A_TREE(a_quota_rounds_up_and_page_cache_counts_as_free),
        IN_A_TREE(the_tightest_ancestor_counts_and_no_other_group),
        IN_A_TREE(version_1_has_a_hierarchy_for_each_controller),
        IN_A_TREE(a_group_that_is_not_mounted_falls_back_on_the_mount_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
