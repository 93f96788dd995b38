/* Efficiencies, and the rooflines with the kernels on them. */
#include "profiler/explain/steps.h"
#include "profiler/json/machine.h"
#include "profiler/machine/probe/speeds.h"

#include <math.h>

static enum basis weaker(enum basis first, enum basis second)
{
    return first == second ? first : BASIS_ESTIMATED;
}

/* A short measurement can only come out too low. So it is raised to any rate at which as many threads
 * streamed at least as many bytes: in another's measurement, in a multiply, or in P_MB's loop. */
static double best_bandwidth(const struct explanation *explanation, const struct compared_kernel *compared)
{
    const struct bounds_evidence *evidence = &explanation->evidence;
    double bytes = compared->traffic_bytes.value;
    double best = compared->threads == evidence->threads && evidence->csr_bytes >= bytes
                      ? evidence->bytes_per_second
                      : 0;
    for (int i = 0; i < explanation->kernel_count; i++) {
        const struct compared_kernel *other = &explanation->kernels[i];
        if (quantity_is_known(other->seconds) && other->threads == compared->threads &&
            other->traffic_bytes.value >= bytes)
            best = fmax(
                best, fmax(other->bytes_per_second.value, other->traffic_bytes.value / other->seconds.value));
    }
    return best;
}

static void find_efficiency(const struct explanation *explanation, struct compared_kernel *compared)
{
    double operations = explanation->evidence.operations;
    struct quantity seconds = compared->seconds, bytes = compared->traffic_bytes;
    compared->speedup = quantity_of(explanation->kernels[0].seconds.value / seconds.value, seconds.basis);
    compared->flops_per_second = quantity_of(operations / seconds.value, seconds.basis);
    compared->flops_per_byte = quantity_of(operations / bytes.value, bytes.basis);
    compared->bytes_per_second.value = best_bandwidth(explanation, compared);
    struct quantity peak = quantity_of(compared->flops_per_byte.value * compared->bytes_per_second.value,
                                       weaker(bytes.basis, compared->bytes_per_second.basis));
    compared->peak_flops_per_second = peak;
    compared->memory_efficiency =
        quantity_of(compared->flops_per_second.value / peak.value, weaker(seconds.basis, peak.basis));
}

static bool is_positive(struct quantity count)
{
    return quantity_is_known(count) && count.value > 0;
}

/* Whatever was counted replaces its estimate. */
static struct placing on_mansard(const struct compared_kernel *compared, double cycle_seconds)
{
    const struct quantity *counts = compared->counts;
    const struct demand *demand = &compared->demand;
    struct quantity all = counts[COUNTED_INSTRUCTIONS], cycles = counts[COUNTED_CYCLES];
    struct quantity memory = counts[COUNTED_LOADS];
    if (quantity_is_known(counts[COUNTED_STORES]))
        memory = counts_add(memory, counts[COUNTED_STORES]);
    if (!is_positive(all))
        all = quantity_of(demand->memory_instructions + demand->other_instructions, BASIS_ESTIMATED);
    if (!is_positive(cycles))
        cycles = quantity_of(compared->threads * compared->seconds.value / cycle_seconds, BASIS_ESTIMATED);
    /* A gather counts as several loads, so those can outnumber the instructions. */
    struct quantity intensity =
        is_positive(memory) && is_positive(counts[COUNTED_INSTRUCTIONS]) && memory.value < all.value
            ? quantity_of(all.value / memory.value - 1, weaker(all.basis, memory.basis))
            : quantity_of(demand->other_instructions / demand->memory_instructions, BASIS_ESTIMATED);
    return (struct placing){.x = intensity,
                            .y = quantity_of(all.value / cycles.value, weaker(all.basis, cycles.basis))};
}

static void find_points(const struct explanation *explanation, struct compared_kernel *compared)
{
    const struct request *request = explanation->inquiry.request;
    struct problem problem = request_problem(request, compared->threads);
    struct work work;
    registry_estimate(&compared->variant, &problem, &work);
    compared->demand = demand_estimate(&compared->variant, &request->traits, &work,
                                       compared->traffic_bytes.value - least_vector_bytes(explanation));
    compared->placings[ROOFLINE_CACHE_AWARE] = (struct placing){
        .x = quantity_of(explanation->evidence.operations / compared->demand.bytes, BASIS_ESTIMATED),
        .y = compared->flops_per_second};
    compared->placings[ROOFLINE_MANSARD] =
        on_mansard(compared, explanation->inquiry.twin->machine.cycle_seconds);
}

/* Measured points belong under measured roofs, so a host that was never probed is measured now. */
static struct quantity level_bandwidth(const struct explanation *explanation, int level)
{
    static const double seconds = 0.02, most_bytes = 512 << 20;
    const struct twin *twin = explanation->inquiry.twin;
    int threads = explanation->evidence.threads;
    struct quantity known = twin_bandwidth(twin, level, threads);
    if (explanation->basis != BASIS_MEASURED || known.basis == BASIS_MEASURED)
        return known;
    double bytes = level + 1 < twin->machine.level_count
                       ? cost_capacity_bytes(&twin->machine, level, threads, 1) / 2
                       : cost_capacity_bytes(&twin->machine, level - 1, threads, 1) * 4;
    double found = 0;
    return bytes <= most_bytes && bandwidth_measure((int64_t)bytes, threads, seconds, &found, NULL)
               ? quantity_of(found, BASIS_MEASURED)
               : known;
}

/* A changed machine was never measured, whatever it inherits. */
static struct quantity inherited(const struct twin *twin, struct quantity quantity)
{
    if (twin->origin == TWIN_WHAT_IF && quantity.basis == BASIS_MEASURED)
        quantity.basis = BASIS_ESTIMATED;
    return quantity;
}

static struct ceilings find_ceilings(const struct explanation *explanation)
{
    const struct twin *twin = explanation->inquiry.twin;
    enum value_type type = explanation->inquiry.a->value_type;
    int threads = explanation->evidence.threads;
    struct ceilings ceilings = {
        .threads = threads,
        .level_count = twin->machine.level_count,
        .cycle_seconds = twin->machine.cycle_seconds,
        .vector_flops_per_second = inherited(twin, twin_peak(twin, NULL, type, threads)),
        .scalar_flops_per_second = inherited(twin, twin_peak(twin, "scalar", type, threads))};
    for (int level = 0; level < ceilings.level_count; level++) {
        ceilings.level_names[level] = machine_level_name(&twin->machine, level);
        ceilings.bytes_per_second[level] = inherited(twin, level_bandwidth(explanation, level));
        ceilings.latency_seconds[level] = twin->machine.levels[level].latency_seconds;
    }
    return ceilings;
}

static struct extent extent_of(const struct explanation *explanation, enum roofline_kind kind,
                               struct extent extent)
{
    for (int i = 0; i < explanation->kernel_count; i++) {
        struct quantity x = explanation->kernels[i].placings[kind].x;
        if (quantity_is_known(x))
            extent = (struct extent){fmin(extent.least, x.value / 2), fmax(extent.most, x.value * 2)};
    }
    return extent;
}

static void raise_roofs(struct explanation *explanation)
{
    struct ceilings ceilings = find_ceilings(explanation);
    const struct demand *demand = &explanation->explained->demand;
    roofline_cache_aware(&explanation->rooflines[ROOFLINE_CACHE_AWARE], &ceilings,
                         extent_of(explanation, ROOFLINE_CACHE_AWARE, (struct extent){1.0 / 32, 1}));
    roofline_mansard(&explanation->rooflines[ROOFLINE_MANSARD], &ceilings,
                     demand->bytes / demand->memory_instructions,
                     extent_of(explanation, ROOFLINE_MANSARD, (struct extent){1.0 / 16, 64}));
}

void comparison_place(struct explanation *explanation)
{
    struct compared_kernel *end = explanation->kernels + explanation->kernel_count;
    for (struct compared_kernel *compared = explanation->kernels; compared < end; compared++) {
        if (quantity_is_known(compared->seconds)) {
            find_efficiency(explanation, compared);
            find_points(explanation, compared);
        }
    }
    raise_roofs(explanation);
    for (struct compared_kernel *compared = explanation->kernels; compared < end; compared++) {
        for (int kind = 0; kind < ROOFLINE_COUNT; kind++) {
            struct placing *placing = &compared->placings[kind];
            struct corner point = {placing->x.value, placing->y.value};
            placing->above = roofline_nearest(&explanation->rooflines[kind], point, true);
            placing->below = roofline_nearest(&explanation->rooflines[kind], point, false);
        }
    }
}
