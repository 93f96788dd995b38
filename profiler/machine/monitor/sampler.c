#include "profiler/machine/monitor/sampler.h"

#include "profiler/core/host/cpus.h"
#include "profiler/core/host/system_file.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NODES_MAX = 1024 }; /* Linux's own limit */

struct load_sample *load_sample_new(int cpu_count, int node_count)
{
    size_t bytes = sizeof(struct load_sample) + node_count * sizeof(struct node_memory) +
                   cpu_count * (sizeof(uint16_t) + sizeof(uint8_t));
    struct load_sample *sample = calloc(1, bytes);
    if (!sample)
        return NULL;
    sample->cpu_count = cpu_count;
    sample->node_count = node_count;
    sample->frequency_mhz = (uint16_t *)(sample->nodes + node_count);
    sample->load_percent = (uint8_t *)(sample->frequency_mhz + cpu_count);
    return sample;
}

/* Empty on failure. CPUs come in order, without those that are offline. */
static struct cpu_times read_cpu_times(void)
{
    char path[PATH_MAX], line[512];
    snprintf(path, sizeof path, "%s/proc/stat", system_root());
    struct cpu_times times = {0};
    FILE *file = fopen(path, "re");
    if (!file)
        return times;
    while (fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0) {
        char *cursor = line + 3;
        long cpu = isdigit((unsigned char)*cursor) ? strtol(cursor, &cursor, 10) : -1;
        if (cpu < times.count || cpu >= CPU_COUNT_MAX)
            continue;
        struct cpu_ticks *grown = reallocarray(times.cpus, cpu + 1, sizeof *grown);
        if (!grown)
            break;
        for (times.cpus = grown; times.count <= cpu; times.count++)
            grown[times.count] = (struct cpu_ticks){0};
        grown[cpu] = cpu_ticks_parse(cursor);
    }
    fclose(file);
    return times;
}

static bool is_online(struct cpu_times times, int cpu)
{
    return cpu < times.count && (times.cpus[cpu].busy || times.cpus[cpu].idle);
}

static uint8_t load_percent(struct cpu_times earlier, struct cpu_times later, int cpu)
{
    if (!is_online(earlier, cpu) || !is_online(later, cpu))
        return LOAD_UNKNOWN;
    /* The time spent waiting for I/O can step back. */
    double busy = fmax(0, (double)later.cpus[cpu].busy - (double)earlier.cpus[cpu].busy);
    double idle = fmax(0, (double)later.cpus[cpu].idle - (double)earlier.cpus[cpu].idle);
    return busy + idle > 0 ? (uint8_t)lround(100 * busy / (busy + idle)) : LOAD_UNKNOWN;
}

static uint16_t frequency_mhz(int cpu)
{
    char name[80];
    snprintf(name, sizeof name, "sys/devices/system/cpu/cpu%d/cpufreq/scaling_cur_freq", cpu);
    int64_t kilohertz = system_file_number(system_root(), name);
    return kilohertz > 0 && kilohertz / 1000 < UINT16_MAX ? (uint16_t)((kilohertz + 500) / 1000) : 0;
}

static double bytes_of(const char *meminfo, const char *label)
{
    return 1024 * (double)system_text_field(meminfo, label, 0);
}

static bool read_node(const char *name, int64_t node, struct node_memory *memory)
{
    char text[4096];
    system_file_read(system_root(), name, text, sizeof text);
    double total = bytes_of(text, "MemTotal:");
    double spare = bytes_of(text, "MemFree:") + bytes_of(text, "Active(file):") +
                   bytes_of(text, "Inactive(file):") + bytes_of(text, "SReclaimable:");
    if (!(total > 0 && total < 0x1p62 && spare >= 0))
        return false;
    *memory = (struct node_memory){node, (int64_t)fmax(0, total - spare), (int64_t)total};
    return true;
}

static int is_node(const struct dirent *entry)
{
    return strncmp(entry->d_name, "node", 4) == 0 && isdigit((unsigned char)entry->d_name[4]);
}

/* Nodes without memory are left out. A kernel without NUMA has one. */
static int read_nodes(struct node_memory nodes[NODES_MAX])
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/sys/devices/system/node", system_root());
    struct dirent **entries = NULL;
    int count = 0;
    for (int i = 0, found = scandir(path, &entries, is_node, versionsort); i < found; i++) {
        snprintf(path, sizeof path, "sys/devices/system/node/%s/meminfo", entries[i]->d_name);
        if (count < NODES_MAX && read_node(path, strtol(entries[i]->d_name + 4, NULL, 10), &nodes[count]))
            count++;
        free(entries[i]);
    }
    free(entries);
    return count > 0 ? count : read_node("proc/meminfo", 0, nodes);
}

static double watts_between(struct energy_mark earlier, struct energy_mark later)
{
    return (later.joules - earlier.joules) / (later.seconds - earlier.seconds);
}

static void measure_power(struct sampler *sampler, double now, struct load_sample *sample)
{
    struct quantity energy = energy_meter_read(&sampler->meter);
    struct energy_mark mark = {now, quantity_is_known(energy) ? energy.value : NAN};
    sampler->reasons[GAUGE_POWER] = energy.reason;
    if (now - sampler->coarse_start.seconds >= COARSE_POWER_SECONDS) {
        sampler->coarse_watts = round(watts_between(sampler->coarse_start, mark));
        sampler->coarse_start = mark;
    }
    sample->watts = watts_between(sampler->latest, mark);
    sample->coarse_watts = sampler->coarse_watts;
    sampler->latest = mark;
    if (quantity_is_known(energy))
        return;
    /* Starts afresh: a package may come back online, or the counters be made readable. */
    if (sampler->meter.reason) {
        energy_meter_close(&sampler->meter);
        energy_meter_open(&sampler->meter);
    }
    sampler->latest = sampler->coarse_start = (struct energy_mark){now, 0};
    sampler->coarse_watts = NAN;
}

void sampler_open(struct sampler *sampler, double now)
{
    *sampler = (struct sampler){
        .times = read_cpu_times(), .latest = {now, 0}, .coarse_start = {now, 0}, .coarse_watts = NAN};
    energy_meter_open(&sampler->meter);
}

struct load_sample *sampler_take(struct sampler *sampler, double now, int64_t time_ms)
{
    struct node_memory nodes[NODES_MAX];
    int node_count = read_nodes(nodes);
    struct cpu_times times = read_cpu_times();
    struct load_sample *sample = load_sample_new(times.count, node_count);
    if (!sample) {
        free(times.cpus);
        return NULL;
    }
    sample->time_ms = time_ms;
    sample->seconds = now - sampler->latest.seconds;
    memcpy(sample->nodes, nodes, node_count * sizeof *nodes);
    measure_power(sampler, now, sample);

    bool has_frequency = false;
    for (int cpu = 0; cpu < times.count; cpu++) {
        sample->load_percent[cpu] = load_percent(sampler->times, times, cpu);
        sample->frequency_mhz[cpu] = is_online(times, cpu) ? frequency_mhz(cpu) : 0;
        has_frequency |= sample->frequency_mhz[cpu] > 0;
    }
    free(sampler->times.cpus);
    sampler->times = times;

    sampler->reasons[GAUGE_LOAD] = times.count > 0 ? NULL : "/proc/stat cannot be read";
    sampler->reasons[GAUGE_MEMORY] = node_count > 0 ? NULL : "no meminfo in /sys or /proc can be read";
    sampler->reasons[GAUGE_FREQUENCY] =
        has_frequency ? NULL : "the kernel has no cpufreq driver, as in many virtual machines";
    return sample;
}

void sampler_close(struct sampler *sampler)
{
    energy_meter_close(&sampler->meter);
    free(sampler->times.cpus);
}
