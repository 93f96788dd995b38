#include "profiler/core/host/share.h"

#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "profiler/core/host/cgroup.h"
#include "profiler/core/host/launcher.h"
#include "profiler/core/host/system_file.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CPUS_MAX = 4096 };

struct cpus {
    cpu_set_t sets[CPUS_MAX / CPU_SETSIZE];
};

/* With OMP_PROC_BIND the calling thread is pinned to one CPU, and only the places tell the job's. */
static void find_cpus(struct cpus *cpus)
{
    memset(cpus, 0, sizeof *cpus);
    int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
    for (int place = 0; place < places; place++) {
        int ids[CPUS_MAX];
        int count = omp_get_place_num_procs(place);
        if (count > CPUS_MAX)
            continue;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++)
            CPU_SET_S(ids[i], sizeof *cpus, cpus->sets);
    }
    if (places == 0)
        sched_getaffinity(0, sizeof *cpus, cpus->sets);
}

static void list_cpus(const struct cpus *cpus, char list[CPU_LIST_BYTES])
{
    int length = 0;
    list[0] = '\0';
    for (int cpu = 0; cpu < CPUS_MAX && length < CPU_LIST_BYTES; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof *cpus, cpus->sets))
            continue;
        int first = cpu;
        while (CPU_ISSET_S(cpu + 1, sizeof *cpus, cpus->sets))
            cpu++;
        length += snprintf(list + length, CPU_LIST_BYTES - length, cpu > first ? "%s%d-%d" : "%s%d",
                           length > 0 ? "," : "", first, cpu);
    }
    if (length >= CPU_LIST_BYTES)
        list[0] = '\0';
}

static int64_t quota_cpus;

static void read_quota(void)
{
    quota_cpus = cgroup_read_limits("").cpus;
}

/* Fills in all but the threads, and returns the number of CPUs. */
static int describe(struct share *share)
{
    struct cpus cpus;
    find_cpus(&cpus);
    list_cpus(&cpus, share->cpus);
    share->ranks = launcher_ranks();
    share->isas = isa_detect();
    int count = CPU_COUNT_S(sizeof cpus, cpus.sets);
    return count > 0 ? count : THREADS_MAX;
}

/* With `divides`, this rank leaves the others their part of its CPUs and of the quota. */
static int allowed_threads(int cpus, bool divides)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_quota);
    int64_t allowed = divides ? min64(cpus / launcher_ranks_sharing(cpus), quota_cpus / launcher_ranks())
                              : min64(cpus, quota_cpus);
    allowed = min64(allowed, min64(omp_get_max_threads(), omp_get_thread_limit()));
    return (int)max64(1, min64(allowed, THREADS_MAX));
}

void share_detect(struct share *share, int threads)
{
    int cpus = describe(share);
    const char *stated = getenv("OMP_NUM_THREADS");
    share->threads =
        threads > 0 ? (int)min64(threads, THREADS_MAX) : allowed_threads(cpus, !stated || !*stated);
}

void share_detect_up_to(struct share *share, int threads)
{
    int cpus = describe(share);
    share->threads = (int)min64(threads, allowed_threads(cpus, false));
}

/* The node's and the cgroup's memory is common to the ranks, but each has an address space of its own. */
static int64_t free_bytes_for_one_of(int ranks)
{
    static const char key[] = "MemAvailable:";
    char text[512];
    system_file_read("/proc", "meminfo", text, sizeof text);
    const char *line = strstr(text, key);
    int64_t page_bytes = sysconf(_SC_PAGESIZE);
    int64_t bytes =
        line ? 1024 * strtoll(line + strlen(key), NULL, 10) : sysconf(_SC_AVPHYS_PAGES) * page_bytes;
    bytes = min64(bytes, cgroup_read_limits("").free_bytes) / ranks;

    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < INT64_MAX)
        bytes =
            min64(bytes, (int64_t)limit.rlim_cur - system_file_number("/proc/self", "statm") * page_bytes);
    return max64(0, bytes);
}

int64_t share_free_bytes(void)
{
    return free_bytes_for_one_of(1);
}

int64_t share_budget_bytes(void)
{
    return free_bytes_for_one_of(launcher_ranks()) / 2 + 1;
}
