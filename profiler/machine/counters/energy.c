#include "profiler/machine/counters/energy.h"

#include "kernels/base/numbers.h"
#include "profiler/core/host/system_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char unreadable[] = "an energy counter could not be read";

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool read_microjoules(int file, uint64_t *microjoules)
{
    char text[32] = "", *end = text;
    if (pread(file, text, sizeof text - 1, 0) > 0 && text[0] >= '0' && text[0] <= '9')
        *microjoules = strtoull(text, &end, 10);
    return end > text;
}

/* A total that lacks one zone would be wrong, so any failure makes the meter absent. */
static void add_zone(struct energy_meter *meter, const char *folder, const char *name, int64_t range)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (meter->zone_count == ENERGY_ZONES_MAX) {
        meter->reason = "there are too many energy counters to add up";
        return;
    }
    struct energy_zone zone = {.file = open(path, O_RDONLY | O_CLOEXEC),
                               .range_microjoules = max64(range, 0)};
    if (zone.file < 0) {
        meter->reason = errno == EACCES ? "this user may not read the energy counters in /sys" : unreadable;
        return;
    }
    if (!read_microjoules(zone.file, &zone.last_microjoules))
        meter->reason = unreadable;
    meter->zones[meter->zone_count++] = zone;
}

static void add_rapl_zone(struct energy_meter *meter, const char *folder, const char *kind)
{
    char name[64];
    if (system_file_read(folder, "name", name, sizeof name) && starts_with(name, kind))
        add_zone(meter, folder, "energy_uj", system_file_number(folder, "max_energy_range_uj"));
}

/* Sensors of whole sockets, as amd_energy and zenergy label them. They also list each core. */
static void add_sensors(struct energy_meter *meter, const char *folder, const char *kind)
{
    char name[64], label[64];
    for (int sensor = 1;; sensor++) {
        snprintf(name, sizeof name, "energy%d_label", sensor);
        if (!system_file_read(folder, name, label, sizeof label))
            return;
        snprintf(name, sizeof name, "energy%d_input", sensor);
        if (starts_with(label, kind))
            add_zone(meter, folder, name, 0);
    }
}

struct source {
    const char *class, *device; /* sys/class/CLASS/DEVICE* */
    void (*add)(struct energy_meter *meter, const char *folder, const char *kind);
    const char *kind;
    const char *extra_kind; /* which the first does not cover; may be NULL */
};

/* The first that exists is used. A package covers its core and uncore zones but not its dram; psys covers
 * them all; intel-rapl-mmio repeats a package. AMD's RAPL has Intel's name. */
static const struct source sources[] = {
    {"powercap", "intel-rapl:", add_rapl_zone, "package", "dram"},
    {"powercap", "intel-rapl:", add_rapl_zone, "psys", NULL},
    {"hwmon", "hwmon", add_sensors, "Esocket", NULL},
};

static void add_devices(struct energy_meter *meter, const struct source *source, const char *kind)
{
    char class[PATH_MAX], folder[PATH_MAX + NAME_MAX + 1];
    snprintf(class, sizeof class, "%s/sys/class/%s", system_root(), source->class);
    DIR *devices = opendir(class);
    if (!devices)
        return;
    for (const struct dirent *device; (device = readdir(devices));) {
        snprintf(folder, sizeof folder, "%s/%s", class, device->d_name);
        if (starts_with(device->d_name, source->device))
            source->add(meter, folder, kind);
    }
    closedir(devices);
}

void energy_meter_open(struct energy_meter *meter)
{
    const char *first_reason = NULL;
    for (const struct source *source = sources; source < sources + COUNT_OF(sources); source++) {
        *meter = (struct energy_meter){0};
        add_devices(meter, source, source->kind);
        if (meter->zone_count > 0 && source->extra_kind)
            add_devices(meter, source, source->extra_kind);
        if (meter->zone_count > 0 && !meter->reason)
            return;
        first_reason = first_reason ? first_reason : meter->reason;
        energy_meter_close(meter);
    }
    meter->reason = first_reason ? first_reason : "this machine has no energy counters (RAPL or hwmon)";
}

struct quantity energy_meter_read(struct energy_meter *meter)
{
    for (int i = 0; i < meter->zone_count && !meter->reason; i++) {
        struct energy_zone *zone = &meter->zones[i];
        uint64_t now = 0, last = zone->last_microjoules;
        if (!read_microjoules(zone->file, &now))
            meter->reason = unreadable;
        else if (now < last && zone->range_microjoules < last)
            meter->reason = "an energy counter was reset";
        meter->used_microjoules += now >= last ? now - last : zone->range_microjoules - last + now;
        zone->last_microjoules = now;
    }
    if (meter->reason)
        return quantity_absent(meter->reason);
    /* Some hypervisors offer counters that stand still. */
    return meter->used_microjoules > 0 ? quantity_of((double)meter->used_microjoules * 1e-6, BASIS_MEASURED)
                                       : quantity_absent("the energy counters did not advance");
}

void energy_meter_close(struct energy_meter *meter)
{
    while (meter->zone_count > 0)
        close(meter->zones[--meter->zone_count].file);
}
