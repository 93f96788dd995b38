#include "profiler/machine/monitor/affinity.h"

#include <stdlib.h>
#include <string.h>

struct chooser {
    hwloc_topology_t topology;
    hwloc_const_cpuset_t allowed;
    const char *text, *cursor;
    struct pinning *pinning;
    struct pinning order; /* of the domain in hand */
    struct error *error;
};

static bool refuse_text(const struct chooser *chooser)
{
    return FAIL(chooser->error, ERROR_INVALID,
                "an affinity is '[numa] compact N', '[numa] balanced N', or CPUs such as 0-3,8 or S0:0-3, "
                "not '%s'",
                chooser->text);
}

/* Each of these moves on if it matches, after any blanks. */
static bool take_token(struct chooser *chooser, const char *token)
{
    chooser->cursor += strspn(chooser->cursor, " \t");
    if (strncasecmp(chooser->cursor, token, strlen(token)) != 0)
        return false;
    chooser->cursor += strlen(token);
    return true;
}

static bool take_index(struct chooser *chooser, int *index)
{
    chooser->cursor += strspn(chooser->cursor, " \t");
    size_t digits = strspn(chooser->cursor, "0123456789");
    if (digits == 0 || digits > 9)
        return false;
    *index = (int)strtol(chooser->cursor, NULL, 10);
    chooser->cursor += digits;
    return true;
}

static bool is_at_end(const struct chooser *chooser)
{
    return chooser->cursor[strspn(chooser->cursor, " \t")] == '\0';
}

/* How many allowed hardware threads of its core come before this one. */
static int rank_in_core(const struct chooser *chooser, hwloc_obj_t cpu)
{
    hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(chooser->topology, HWLOC_OBJ_CORE, cpu);
    int rank = 0;
    for (cpu = cpu->prev_cousin; core && cpu && hwloc_bitmap_isset(core->cpuset, cpu->os_index);
         cpu = cpu->prev_cousin)
        rank += hwloc_bitmap_isset(chooser->allowed, cpu->os_index);
    return rank;
}

/* Memories of two kinds may serve the same CPUs, which then count for the first alone. */
static bool belongs_to(hwloc_obj_t domain, unsigned cpu)
{
    if (!hwloc_bitmap_isset(domain->cpuset, cpu))
        return false;
    for (hwloc_obj_t earlier = domain->prev_cousin; earlier; earlier = earlier->prev_cousin)
        if (hwloc_bitmap_isset(earlier->cpuset, cpu))
            return false;
    return true;
}

/* Leaves a domain's allowed CPUs in chooser->order. hwloc's own order is the compact one. */
static void order_domain(struct chooser *chooser, hwloc_obj_t domain, bool balanced)
{
    struct pinning *order = &chooser->order;
    order->count = 0;
    for (int rank = 0, before = -1; order->count > before && (balanced || rank == 0); rank++) {
        before = order->count;
        for (hwloc_obj_t cpu = hwloc_get_obj_by_type(chooser->topology, HWLOC_OBJ_PU, 0); cpu;
             cpu = cpu->next_cousin)
            if (order->count < PINNED_CPUS_MAX && hwloc_bitmap_isset(chooser->allowed, cpu->os_index) &&
                belongs_to(domain, cpu->os_index) && (!balanced || rank_in_core(chooser, cpu) == rank))
                order->cpus[order->count++] = (int)cpu->os_index;
    }
}

static bool add_cpu(struct chooser *chooser, int cpu)
{
    struct pinning *pinning = chooser->pinning;
    if (cpu >= PINNED_CPUS_MAX || !hwloc_bitmap_isset(chooser->allowed, cpu)) {
        char allowed[256];
        hwloc_bitmap_list_snprintf(allowed, sizeof allowed, chooser->allowed);
        return FAIL(chooser->error, ERROR_INVALID, "CPU %d is not among those that this job may use: %s", cpu,
                    allowed);
    }
    for (int i = 0; i < pinning->count; i++)
        if (pinning->cpus[i] == cpu)
            return FAIL(chooser->error, ERROR_INVALID, "'%s' names CPU %d twice", chooser->text, cpu);
    pinning->cpus[pinning->count++] = cpu;
    return true;
}

/* Deals one thread at a time to each domain that still has room. Returns how many found none. */
static int deal(int threads, int domains, const int *room, int *shares)
{
    for (int before = threads + 1; threads > 0 && threads < before;) {
        before = threads;
        for (int i = 0; i < domains && threads > 0; i++) {
            if (shares[i] < room[i]) {
                shares[i]++;
                threads--;
            }
        }
    }
    return threads;
}

static bool place_by_policy(struct chooser *chooser, hwloc_obj_type_t type, bool balanced, int threads)
{
    enum { DOMAINS_MAX = 1024 };
    int room[DOMAINS_MAX], shares[DOMAINS_MAX] = {0}, domains = 0;
    hwloc_obj_t first = hwloc_get_obj_by_type(chooser->topology, type, 0);
    for (hwloc_obj_t domain = first; domain && domains < DOMAINS_MAX; domain = domain->next_cousin) {
        order_domain(chooser, domain, false);
        room[domains++] = chooser->order.count;
    }
    int left_over = deal(threads, domains, room, shares);
    if (left_over > 0)
        return FAIL(chooser->error, ERROR_INVALID, "'%s' needs %d CPUs, but this job may use only %d",
                    chooser->text, threads, threads - left_over);
    for (int i = 0; i < domains; i++) {
        order_domain(chooser, hwloc_get_obj_by_type(chooser->topology, type, i), balanced);
        for (int thread = 0; thread < shares[i]; thread++)
            if (!add_cpu(chooser, chooser->order.cpus[thread]))
                return false;
    }
    return true;
}

/* Numbers and ranges, which are places in chooser->order if they follow a domain. */
static bool place_list(struct chooser *chooser, bool in_domain)
{
    do {
        int first = 0;
        if (!take_index(chooser, &first))
            return refuse_text(chooser);
        int last = first;
        if (take_token(chooser, "-") && (!take_index(chooser, &last) || last < first))
            return refuse_text(chooser);
        if (in_domain && last >= chooser->order.count)
            return FAIL(chooser->error, ERROR_INVALID,
                        "'%s' asks for place %d of a domain in which this job has %d CPUs", chooser->text,
                        last, chooser->order.count);
        for (int i = first; i <= last; i++)
            if (!add_cpu(chooser, in_domain ? chooser->order.cpus[i] : i))
                return false;
    } while (take_token(chooser, ","));
    return true;
}

static hwloc_obj_type_t last_cache_type(hwloc_topology_t topology)
{
    hwloc_obj_type_t type = HWLOC_OBJ_L5CACHE;
    while (type > HWLOC_OBJ_L1CACHE && hwloc_get_nbobjs_by_type(topology, type) == 0)
        type--;
    return type;
}

static bool place_expression(struct chooser *chooser)
{
    hwloc_obj_type_t type = take_token(chooser, "N")   ? HWLOC_OBJ_MACHINE
                            : take_token(chooser, "S") ? HWLOC_OBJ_PACKAGE
                            : take_token(chooser, "M") ? HWLOC_OBJ_NUMANODE
                            : take_token(chooser, "C") ? last_cache_type(chooser->topology)
                                                       : HWLOC_OBJ_PU;
    if (type == HWLOC_OBJ_PU)
        return place_list(chooser, false);
    int index = 0;
    if ((type != HWLOC_OBJ_MACHINE && !take_index(chooser, &index)) || !take_token(chooser, ":"))
        return refuse_text(chooser);
    hwloc_obj_t domain = hwloc_get_obj_by_type(chooser->topology, type, index);
    if (!domain)
        return FAIL(chooser->error, ERROR_INVALID, "'%s' names %s %d, which this machine lacks",
                    chooser->text, hwloc_obj_type_string(type), index);
    order_domain(chooser, domain, true);
    return place_list(chooser, true);
}

bool affinity_place(hwloc_topology_t topology, hwloc_const_cpuset_t allowed, const char *text,
                    struct pinning *pinning, struct error *error)
{
    struct chooser chooser = {.topology = topology,
                              .allowed = allowed,
                              .text = text,
                              .cursor = text,
                              .pinning = pinning,
                              .error = error};
    pinning->count = 0;
    bool by_node = take_token(&chooser, "numa");
    bool balanced = take_token(&chooser, "balanced");
    if (balanced || take_token(&chooser, "compact")) {
        int threads = 0;
        if (!take_index(&chooser, &threads) || threads == 0 || !is_at_end(&chooser))
            return refuse_text(&chooser);
        return place_by_policy(&chooser, by_node ? HWLOC_OBJ_NUMANODE : HWLOC_OBJ_MACHINE, balanced, threads);
    }
    if (by_node)
        return refuse_text(&chooser);
    do {
        if (!place_expression(&chooser))
            return false;
    } while (take_token(&chooser, "@"));
    return is_at_end(&chooser) || refuse_text(&chooser);
}
