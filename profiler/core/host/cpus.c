#include "profiler/core/host/cpus.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

/* With OMP_PROC_BIND the calling thread is pinned to one CPU, and only the places tell the job's. */
struct cpus cpus_of_this_process(void)
{
    struct cpus cpus = {0};
    int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
    for (int place = 0; place < places; place++) {
        int ids[CPU_COUNT_MAX], count = omp_get_place_num_procs(place);
        if (count > CPU_COUNT_MAX)
            continue;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++)
            CPU_SET_S(ids[i], sizeof cpus, cpus.sets);
    }
    if (places == 0)
        sched_getaffinity(0, sizeof cpus, cpus.sets);
    return cpus;
}

void cpus_list(const struct cpus *cpus, char list[CPU_LIST_BYTES])
{
    int length = 0;
    list[0] = '\0';
    for (int cpu = 0, left = cpus_count(cpus); left > 0 && length < CPU_LIST_BYTES; cpu++) {
        if (!cpus_have(cpus, cpu))
            continue;
        int first = cpu;
        while (cpus_have(cpus, cpu + 1))
            cpu++;
        left -= cpu + 1 - first;
        length += snprintf(list + length, CPU_LIST_BYTES - length, cpu > first ? "%s%d-%d" : "%s%d",
                           length > 0 ? "," : "", first, cpu);
    }
    if (length >= CPU_LIST_BYTES)
        list[0] = '\0';
}

/* -1 if there is no number. */
static long read_number(const char **text)
{
    return **text >= '0' && **text <= '9' ? strtol(*text, (char **)text, 10) : -1;
}

bool cpus_parse(const char *list, struct cpus *cpus)
{
    *cpus = (struct cpus){0};
    do {
        long first = read_number(&list), last = first;
        if (*list == '-') {
            list++;
            last = read_number(&list);
        }
        if (first < 0 || last < first)
            return false;
        for (long cpu = first; cpu <= last && cpu < CPU_COUNT_MAX; cpu++)
            CPU_SET_S(cpu, sizeof *cpus, cpus->sets);
        if (last >= CPU_COUNT_MAX)
            return false;
    } while (*list++ == ',');
    return list[-1] == '\0';
}
