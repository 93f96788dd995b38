#include "profiler/machine/probe/topology.h"

#include <hwloc/glibc-sched.h>
#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *find_cpu_model(hwloc_topology_t hwloc)
{
    for (hwloc_obj_t object = hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, 0); object;
         object = object->parent) {
        const char *model = hwloc_obj_get_info_by_name(object, "CPUModel");
        /* Arm processors give a part number in place of a name. */
        if (model || (model = hwloc_obj_get_info_by_name(object, "CPUPart")))
            return model;
    }
    return "unknown processor";
}

/* Those above the first CPU, which on processors with two kinds of core is one of the fast kind. */
static void find_caches(struct topology *topology)
{
    hwloc_obj_t object = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_PU, 0);
    for (; object && topology->cache_count < MEMORY_LEVELS_MAX - 1; object = object->parent) {
        if (!hwloc_obj_type_is_dcache(object->type) || object->attr->cache.size == 0)
            continue;
        topology->cache_objects[topology->cache_count] = object;
        topology->caches[topology->cache_count++] = (struct memory_level){
            .size_bytes = (int64_t)object->attr->cache.size,
            .sharing_cpus = hwloc_bitmap_weight(object->cpuset),
        };
        topology->last_cache_depth = object->depth;
    }
}

/* hwloc's plugins would map OpenCL drivers, X11 and libxml2 into the process and connect to displays. Its
 * own Linux code finds the devices without them. Only the environment can tell it so. */
static bool start_without_plugins(hwloc_topology_t *hwloc)
{
    bool ours = !getenv("HWLOC_PLUGINS_PATH") && setenv("HWLOC_PLUGINS_PATH", "", 0) == 0;
    bool started = hwloc_topology_init(hwloc) == 0;
    if (ours)
        unsetenv("HWLOC_PLUGINS_PATH");
    return started;
}

static bool set_source(hwloc_topology_t hwloc, const char *source)
{
    const char *suffix = strrchr(source, '.');
    return (suffix && strcmp(suffix, ".xml") == 0 ? hwloc_topology_set_xml(hwloc, source)
                                                  : hwloc_topology_set_synthetic(hwloc, source)) == 0;
}

static bool load(struct topology *topology, const char *source, enum hwloc_type_filter_e devices,
                 struct error *error)
{
    *topology = (struct topology){0};
    hwloc_topology_t hwloc = NULL;
    if (!start_without_plugins(&hwloc))
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the machine's topology");
    if (hwloc_topology_set_flags(hwloc, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) != 0 ||
        hwloc_topology_set_io_types_filter(hwloc, devices) != 0 || (source && !set_source(hwloc, source)) ||
        hwloc_topology_load(hwloc) != 0) {
        error_set(error, ERROR_SYSTEM, "cannot read the machine's topology: %m");
        hwloc_topology_destroy(hwloc);
        return false;
    }
    topology->hwloc = hwloc;
    topology->cpu_model = find_cpu_model(hwloc);
    topology->packages = hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PACKAGE);
    topology->numa_nodes = hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_NUMANODE);
    topology->cores = hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_CORE);
    topology->cpus = hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PU);
    topology->memory_bytes = (int64_t)hwloc_get_root_obj(hwloc)->total_memory;
    find_caches(topology);
    return true;
}

bool topology_load(struct topology *topology, const char *source, struct error *error)
{
    return load(topology, source, HWLOC_TYPE_FILTER_KEEP_NONE, error);
}

bool topology_load_with_devices(struct topology *topology, const char *source, struct error *error)
{
    return load(topology, source, HWLOC_TYPE_FILTER_KEEP_IMPORTANT, error);
}

void topology_free(struct topology *topology)
{
    if (topology->hwloc)
        hwloc_topology_destroy(topology->hwloc);
    *topology = (struct topology){0};
}

/* The size of memory is left out: it shifts with each kernel update, and speed does not follow it. */
void topology_key(const struct topology *topology, isa_set isas, char key[MACHINE_KEY_BYTES])
{
    /* With the model cut at 200 bytes, the rest always fits. */
    char *end = key + MACHINE_KEY_BYTES;
    key += snprintf(key, end - key, "%.200s;", topology->cpu_model);
    for (int isa = ISA_PORTABLE; isa < ISA_COUNT; isa++)
        if (isa_in(isas, isa))
            key += snprintf(key, end - key, " %s", isa_names[isa]);
    key += snprintf(key, end - key, "; packages=%d numa=%d cores=%d cpus=%d", topology->packages,
                    topology->numa_nodes, topology->cores, topology->cpus);
    for (int i = 0; i < topology->cache_count; i++)
        key += snprintf(key, end - key, " L%d=%" PRId64 "/%d", i + 1, topology->caches[i].size_bytes,
                        topology->caches[i].sharing_cpus);
}

/* Not hwloc_bitmap_list_sscanf, which allocates as many bits as the highest number that a caller names. */
static hwloc_bitmap_t parse_cpus(const struct topology *topology, const char *list)
{
    hwloc_const_bitmap_t all = hwloc_topology_get_topology_cpuset(topology->hwloc);
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    if (!set)
        return NULL;
    struct cpus cpus;
    cpus_parse(list, &cpus);
    hwloc_cpuset_from_glibc_sched_affinity(topology->hwloc, set, cpus.sets, sizeof cpus);
    if (!hwloc_bitmap_intersects(set, all))
        hwloc_bitmap_copy(set, all);
    return set;
}

static int count_reached(const struct topology *topology, int depth, hwloc_const_bitmap_t cpus)
{
    int count = 0;
    hwloc_obj_t object = NULL;
    while ((object = hwloc_get_next_obj_by_depth(topology->hwloc, depth, object)))
        count += !cpus || hwloc_bitmap_intersects(object->cpuset, cpus);
    return count;
}

struct domain_count topology_span(const struct topology *topology, const char *cpus)
{
    hwloc_bitmap_t set = parse_cpus(topology, cpus);
    struct domain_count span = {
        .cache_domains = count_reached(topology, topology->last_cache_depth, set),
        .numa_domains = count_reached(topology, HWLOC_TYPE_DEPTH_NUMANODE, set),
    };
    hwloc_bitmap_free(set);
    return span;
}

int topology_process_cpus(const struct topology *topology, pid_t process, char cpus[CPU_LIST_BYTES])
{
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    int count = 0;
    if (set && process > 0 && hwloc_get_proc_cpubind(topology->hwloc, process, set, 0) == 0 &&
        hwloc_bitmap_list_snprintf(cpus, CPU_LIST_BYTES, set) < CPU_LIST_BYTES)
        count = hwloc_bitmap_weight(set);
    hwloc_bitmap_free(set);
    return count > 0 ? count : 0;
}

void topology_bind(const struct topology *topology, const char *cpus)
{
    hwloc_bitmap_t set = parse_cpus(topology, cpus);
    if (set)
        hwloc_set_cpubind(topology->hwloc, set, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(set);
}

void topology_pin_team(const struct topology *topology, const char *cpus, int threads)
{
    hwloc_topology_t hwloc = topology->hwloc;
    hwloc_bitmap_t set = parse_cpus(topology, cpus);
    if (!set)
        return;
    int count = hwloc_get_nbobjs_inside_cpuset_by_type(hwloc, set, HWLOC_OBJ_PU);
#pragma omp parallel num_threads(threads)
    {
        int index = omp_get_thread_num() * count / threads;
        hwloc_obj_t cpu = hwloc_get_obj_inside_cpuset_by_type(hwloc, set, HWLOC_OBJ_PU, index);
        if (cpu)
            hwloc_set_cpubind(hwloc, cpu->cpuset, HWLOC_CPUBIND_THREAD);
    }
    hwloc_bitmap_free(set);
}
