/* Changes to a twin, and what each is taken to bring with it. */
#include "profiler/machine/twin/what_if.h"

#include "kernels/base/numbers.h"
#include "profiler/json/machine.h"
#include "profiler/machine/twin/sheet.h"
#include "profiler/text/amount.h"

#include <math.h>
#include <string.h>

/* A key's level, where that is not a cache's index. */
enum { LAST_CACHE = -2, MAIN_MEMORY = -1 };

struct change {
    const struct key *key;
    struct amount amount;
    isa_set isas;
};

typedef bool changer(struct twin *twin, const struct change *change, struct error *error);

struct key {
    struct change_key about;
    changer *apply;
    enum measure measure;
    int level; /* of memory, or an enum link_level */
};

static int level_of(const struct twin *twin, const struct change *change)
{
    return change->key->level < 0 ? twin->machine.level_count + change->key->level : change->key->level;
}

/* Sets `value` and its basis as the change asks, and starts a sentence that says so. */
static bool settle(const struct change *change, double *value, enum basis *basis, char said[REMARK_BYTES],
                   struct error *error)
{
    enum measure measure = change->key->measure;
    double before = *value, after = change->amount.value;
    if (change->amount.factor)
        after = measure == MEASURE_COUNT ? round(before * after) : before * after;
    if (!amount_check(after, measure, error))
        return false;
    bool estimated = change->amount.estimated || (change->amount.factor && *basis == BASIS_ESTIMATED);
    *basis = estimated ? BASIS_ESTIMATED : BASIS_STATED;
    *value = after;
    snprintf(said, REMARK_BYTES, "%s in place of %s", amount_spell(after, measure).text,
             amount_spell(before, measure).text);
    return true;
}

static bool change_size(struct twin *twin, const struct change *change, struct error *error)
{
    int index = level_of(twin, change);
    if (index >= twin->machine.level_count - 1)
        return FAIL(error, ERROR_INVALID, "is a cache that this machine lacks; llc names its last");
    struct memory_level *level = &twin->machine.levels[index];
    double before = (double)level->size_bytes, size = before;
    char said[REMARK_BYTES];
    if (!settle(change, &size, &twin->levels[index].size, said, error))
        return false;
    level->size_bytes = (int64_t)size;
    /* Cores of another kind may have caches of another size, which keep their proportion. */
    for (int i = 0; i < twin->graph.count; i++) {
        struct component *cache = &twin->graph.components[i];
        if ((int)cache->type == COMPONENT_L1 + index)
            cache->size_bytes = (int64_t)fmin(0x1p60, (double)cache->size_bytes / before * size);
    }
    remarks_add(&twin->assumptions, "Each %s cache holds %s, and is as fast as before.",
                machine_level_name(&twin->machine, index), said);
    if ((index > 0 && level->size_bytes < level[-1].size_bytes) ||
        (index + 2 < twin->machine.level_count && level->size_bytes > level[1].size_bytes))
        remarks_add(
            &twin->assumptions,
            "With that, a cache is smaller than the one before it, which the cost model is not made for.");
    return true;
}

static bool change_bandwidth(struct twin *twin, const struct change *change, struct error *error)
{
    int index = level_of(twin, change);
    struct memory_level *level = &twin->machine.levels[index];
    double before = level->total_bytes_per_second;
    char said[REMARK_BYTES];
    if (!settle(change, &level->total_bytes_per_second, &twin->levels[index].total_bandwidth, said, error))
        return false;
    level->thread_bytes_per_second *= level->total_bytes_per_second / before;
    twin->levels[index].thread_bandwidth = BASIS_ESTIMATED;
    remarks_add(&twin->assumptions, "The %s bandwidth is %s, and that of one thread changes in proportion.",
                machine_level_name(&twin->machine, index), said);
    return true;
}

static bool change_latency(struct twin *twin, const struct change *change, struct error *error)
{
    int index = level_of(twin, change);
    char said[REMARK_BYTES];
    if (!settle(change, &twin->machine.levels[index].latency_seconds, &twin->levels[index].latency, said,
                error))
        return false;
    remarks_add(&twin->assumptions, "The %s latency is %s, at the same bandwidth.",
                machine_level_name(&twin->machine, index), said);
    return true;
}

static void scale(struct quantity *quantity, double ratio)
{
    if (quantity_is_known(*quantity))
        *quantity = quantity_of(quantity->value * ratio, BASIS_ESTIMATED);
}

static bool change_frequency(struct twin *twin, const struct change *change, struct error *error)
{
    struct machine *machine = &twin->machine;
    double hertz = 1 / machine->cycle_seconds;
    char said[REMARK_BYTES];
    if (!settle(change, &hertz, &twin->cycle_basis, said, error))
        return false;
    double ratio = hertz * machine->cycle_seconds;
    machine->cycle_seconds = 1 / hertz;
    for (int i = 0; i < machine->level_count - 1; i++) {
        machine->levels[i].thread_bytes_per_second *= ratio;
        machine->levels[i].total_bytes_per_second *= ratio;
        machine->levels[i].latency_seconds /= ratio;
        twin->levels[i].thread_bandwidth = twin->levels[i].total_bandwidth = twin->levels[i].latency =
            BASIS_ESTIMATED;
    }
    for (int i = 0; i < twin->peak_count; i++) {
        scale(&twin->peaks[i].thread_flops_per_second, ratio);
        scale(&twin->peaks[i].total_flops_per_second, ratio);
    }
    remarks_add(&twin->assumptions, "Cores and caches run at %s; main memory is as before.", said);
    return true;
}

static int cpus_per_core(const struct twin *twin)
{
    return twin->machine.cpus / twin_cores(twin);
}

/* A core brings its inner caches along. The last cache, if cores share it, and main memory stay as large. */
static void share_levels(struct twin *twin, int cores)
{
    struct machine *machine = &twin->machine;
    int core_cpus = cpus_per_core(twin), cpus = cores * core_cpus, memory = machine->level_count - 1;
    struct memory_level *last = &machine->levels[memory - 1];
    if (last->sharing_cpus > core_cpus || last->sharing_cpus == machine->cpus)
        last->sharing_cpus = core_cpus * (int)divide_up(cores, divide_up(machine->cpus, last->sharing_cpus));
    for (int i = 0; i <= memory; i++) {
        struct memory_level *level = &machine->levels[i];
        double thread = level->thread_bytes_per_second, before = level->total_bytes_per_second;
        level->total_bytes_per_second =
            i < memory ? fmax(thread, before * cores / twin_cores(twin)) : fmin(before, cpus * thread);
        if (level->total_bytes_per_second != before)
            twin->levels[i].total_bandwidth = BASIS_ESTIMATED;
        /* Where cores differ in their threads, all become like those with the fewest. */
        if (level->sharing_cpus <= divide_up(machine->cpus, twin_cores(twin)) && i < memory - 1)
            level->sharing_cpus = core_cpus;
        level->sharing_cpus = i < memory ? (int)min64(level->sharing_cpus, cpus) : cpus;
    }
    machine->cpus = cpus;
}

static bool change_cores(struct twin *twin, const struct change *change, struct error *error)
{
    double before = twin_cores(twin), cores = before;
    char said[REMARK_BYTES];
    if (!settle(change, &cores, &twin->cpus_basis, said, error))
        return false;
    if (cores * cpus_per_core(twin) > GRAPH_CPUS_MAX)
        return FAIL(error, ERROR_INVALID, "would give the machine more than %d threads", GRAPH_CPUS_MAX);
    share_levels(twin, (int)cores);
    twin->cores = (int)cores;
    twin->local = false;
    for (int i = 0; i < twin->peak_count; i++)
        scale(&twin->peaks[i].total_flops_per_second, cores / before);
    remarks_add(
        &twin->assumptions,
        "The number of cores is %s. Each has the caches of its own that one has now; a shared last cache "
        "gets no larger, and main memory no faster.",
        said);
    return twin_lay_out(twin, error);
}

static bool has_peak_name(isa_set isas, const char *name)
{
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa++)
        if (isa_in(isas, isa) && strcmp(name, peak_name(isa)) == 0)
            return true;
    return false;
}

static bool change_isas(struct twin *twin, const struct change *change, struct error *error)
{
    (void)error;
    remarks_add(&twin->assumptions,
                "The widest instruction set is %s in place of %s; caches and memory are as before.",
                isa_names[isa_widest(change->isas)], isa_names[isa_widest(twin->machine.isas)]);
    twin->machine.isas = change->isas;
    int kept = 0;
    for (int i = 0; i < twin->peak_count; i++)
        if (has_peak_name(change->isas, twin->peaks[i].instruction_set))
            twin->peaks[kept++] = twin->peaks[i];
    twin->peak_count = kept;
    twin_estimate_peaks(twin);
    return true;
}

static bool change_link_latency(struct twin *twin, const struct change *change, struct error *error)
{
    enum link_level level = change->key->level;
    struct quantity *latency = &twin->links.levels[level].latency_seconds;
    char said[REMARK_BYTES];
    *latency = twin_link(twin, level).latency_seconds;
    if (!settle(change, &latency->value, &latency->basis, said, error))
        return false;
    remarks_add(&twin->assumptions, "The latency of a message %s is %s.", link_level_words[level], said);
    return true;
}

static bool change_link_bandwidth(struct twin *twin, const struct change *change, struct error *error)
{
    enum link_level level = change->key->level;
    struct link link = twin_link(twin, level);
    double before = link_peak_bandwidth(&link), peak = before;
    char said[REMARK_BYTES];
    if (!settle(change, &peak, &link.bandwidth_basis, said, error))
        return false;
    for (struct link_point *point = link.points; point < link.points + link.point_count; point++) {
        point->bytes_per_second = point->bytes_per_second / before * peak;
        if (!amount_check(point->bytes_per_second, change->key->measure, error))
            return false;
    }
    link.latency_seconds = twin->links.levels[level].latency_seconds;
    twin->links.levels[level] = link;
    remarks_add(&twin->assumptions,
                "Messages %s reach %s, and the bandwidth of fewer ranks changes in proportion.",
                link_level_words[level], said);
    return true;
}

static const struct key keys[] = {
    {{"memory_bandwidth", "200GB/s", "of the whole machine"},
     change_bandwidth,
     MEASURE_BANDWIDTH,
     MAIN_MEMORY},
    {{"memory_latency", "80ns", "of one load from main memory"},
     change_latency,
     MEASURE_LATENCY,
     MAIN_MEMORY},
    {{"llc", "96MiB", "the size of each last-level cache"}, change_size, MEASURE_SIZE, LAST_CACHE},
    {{"llc_bandwidth", "1TB/s", "of all last-level caches together"},
     change_bandwidth,
     MEASURE_BANDWIDTH,
     LAST_CACHE},
    {{"llc_latency", "15ns", "of one load from there"}, change_latency, MEASURE_LATENCY, LAST_CACHE},
    {{"l1", "48KiB", "the size of each first-level data cache"}, change_size, MEASURE_SIZE, 0},
    {{"l2", "2MiB", "likewise for the second level"}, change_size, MEASURE_SIZE, 1},
    {{"l3", "64MiB", "and for the third"}, change_size, MEASURE_SIZE, 2},
    {{"frequency", "2.4GHz", "of cores and caches"}, change_frequency, MEASURE_FREQUENCY, 0},
    {{"cores", "64", "of the whole machine"}, change_cores, MEASURE_COUNT, 0},
    {{"instruction_set", "avx2", "the widest: portable, neon, avx2 or avx512"},
     change_isas,
     MEASURE_COUNT,
     0},
    {{"network_latency", "1.2us", "of an MPI message between nodes"},
     change_link_latency,
     MEASURE_LINK_LATENCY,
     LINK_BETWEEN_NODES},
    {{"network_bandwidth", "25GB/s", "of all such messages into one node"},
     change_link_bandwidth,
     MEASURE_LINK_BANDWIDTH,
     LINK_BETWEEN_NODES},
    {{"node_latency", "700ns", "of an MPI message between a node's sockets"},
     change_link_latency,
     MEASURE_LINK_LATENCY,
     LINK_BETWEEN_SOCKETS},
    {{"node_bandwidth", "40GB/s", "of all such messages into one socket"},
     change_link_bandwidth,
     MEASURE_LINK_BANDWIDTH,
     LINK_BETWEEN_SOCKETS},
    {{"socket_latency", "300ns", "of an MPI message within a socket"},
     change_link_latency,
     MEASURE_LINK_LATENCY,
     LINK_WITHIN_SOCKET},
    {{"socket_bandwidth", "80GB/s", "of all such messages in one socket"},
     change_link_bandwidth,
     MEASURE_LINK_BANDWIDTH,
     LINK_WITHIN_SOCKET},
};

const struct change_key *change_key_at(int place)
{
    return place < (int)COUNT_OF(keys) ? &keys[place].about : NULL;
}

static const struct key *find_key(const char *name, struct error *error)
{
    char known[320] = "";
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strcmp(name, keys[i].about.name) == 0)
            return &keys[i];
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", keys[i].about.name);
    }
    error_set(error, ERROR_INVALID, "a machine has no '%.40s' to set; the keys are %s", name, known);
    return NULL;
}

static bool record(struct twin *twin, const char *name, const char *value, struct error *error)
{
    size_t used = strlen(twin->changes), room = sizeof twin->changes - used;
    if (twin->assumptions.count >= REMARKS_MAX ||
        snprintf(twin->changes + used, room, "%s%s=%s", used ? "," : "", name, value) >= (int)room)
        return FAIL(error, ERROR_INVALID, "is one change too many");
    twin->origin = TWIN_WHAT_IF;
    twin->curves = (struct curves){0};
    twin->power_watts = quantity_absent("it is not known for a changed machine");
    snprintf(twin->key, sizeof twin->key, "%s: %s", twin_origin_names[TWIN_WHAT_IF], twin_title(twin).text);
    return true;
}

/* `twin` is NULL to check the text alone, which is cut at its '='. */
static bool make_change(struct twin *twin, char *text, struct error *error)
{
    char *value = strchr(text, '=');
    if (!value)
        return FAIL(error, ERROR_INVALID, "a change is KEY=VALUE, with a point in decimals, not '%.40s'",
                    text);
    *value++ = '\0';
    struct change change = {.key = find_key(text, error)};
    if (!change.key)
        return false;
    struct error cause;
    bool valid = change.key->apply == change_isas
                     ? isas_up_to(value, &change.isas, &cause)
                     : amount_parse(value, change.key->measure, &change.amount, &cause);
    return (valid &&
            (!twin || (record(twin, text, value, &cause) && change.key->apply(twin, &change, &cause)))) ||
           FAIL(error, cause.code, "%s %s", text, cause.message);
}

static bool make_changes(struct twin *twin, const char *changes, struct error *error)
{
    char copy[TWIN_CHANGES_BYTES];
    if (snprintf(copy, sizeof copy, "%s", changes ? changes : "") >= (int)sizeof copy)
        return FAIL(error, ERROR_INVALID, "the changes are longer than %d bytes", TWIN_CHANGES_BYTES - 1);
    for (char *rest = *copy ? copy : NULL; rest;)
        if (!make_change(twin, strsep(&rest, ","), error))
            return false;
    return true;
}

bool changes_check(const char *changes, struct error *error)
{
    return make_changes(NULL, changes, error);
}

bool twin_change(struct twin *twin, const char *changes, int threads, struct error *error)
{
    if (!changes_check(changes, error) || !make_changes(twin, changes, error))
        return false;
    int cpus = twin->machine.cpus;
    if (threads <= cpus)
        return true;
    char more[32];
    snprintf(more, sizeof more, "cores=%d", (int)divide_up(threads, cpus_per_core(twin)));
    remarks_add(&twin->assumptions,
                "%d threads are more than the machine's %d, so the answer is for one with more cores.",
                threads, cpus);
    return make_change(twin, more, error);
}

struct twin_title twin_title(const struct twin *twin)
{
    struct twin_title title;
    snprintf(title.text, sizeof title.text, "%s%s%s", twin->name, *twin->changes ? " with " : "",
             twin->changes);
    return title;
}
