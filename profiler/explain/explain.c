#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "profiler/core/host/load.h"
#include "profiler/explain/steps.h"
#include "profiler/machine/twin/gao_bakos.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* NULL if it is measured. */
static const char *why_unmeasured(const struct speed_inquiry *inquiry)
{
    if (inquiry->twin->origin != TWIN_HOST)
        return "only this host, as it is, can be measured";
    if (inquiry->request->share.threads > omp_get_num_procs())
        return "this process has fewer CPUs than threads, so nothing was run";
    if (!inquiry->may_measure)
        return "nothing was run";
    return team_size(inquiry->request->share.threads) < inquiry->request->share.threads
               ? "this process cannot start its threads, so nothing was run"
               : NULL;
}

/* Threads are spread over the instances of each cache, as the cost model has it. */
static bool trace_kernel(const struct speed_inquiry *inquiry, const struct compared_kernel *compared,
                         struct trace *trace, struct error *error)
{
    const struct machine *machine = &inquiry->twin->machine;
    struct trace_request request = {.a = inquiry->a,
                                    .traits = &inquiry->request->traits,
                                    .variant = compared->variant,
                                    .threads = compared->threads,
                                    .level_count = machine->level_count - 1};
    for (int level = 0; level < request.level_count; level++) {
        const struct level_facts *facts = &inquiry->twin->levels[level];
        int64_t instances = max64(1, machine->cpus / machine->levels[level].sharing_cpus);
        request.levels[level] = (struct trace_cache){.bytes = machine->levels[level].size_bytes,
                                                     .line_bytes = quantity_is_known(facts->line_bytes)
                                                                       ? (int)facts->line_bytes.value
                                                                       : CACHE_LINE_BYTES,
                                                     .ways = (int)facts->ways.value,
                                                     .threads = (int)divide_up(request.threads, instances)};
    }
    return trace_run(trace, &request, error);
}

/* Each thread's share of the time lost to misses on x. The trace counts a thread's misses on all arrays, but
 * those on the streamed ones go with its entries and rows. */
static bool share_misses(const struct speed_inquiry *inquiry, const struct trace *trace, double *shares)
{
    const struct csr *a = inquiry->a;
    const struct memory_level *levels = inquiry->twin->machine.levels;
    int threads = trace->threads, per_group = trace->threads_per_group;
    double total = 0;
    for (int thread = 0; thread < threads; thread++) {
        int group = thread / per_group, first = group * per_group,
            end = (int)min64(threads, first + per_group);
        int64_t first_row = csr_split(a, first, threads, 0), end_row = csr_split(a, end, threads, 0);
        double rows = (double)(end_row - first_row) / (double)a->rows;
        double entries = (double)(csr_start(a, end_row) - csr_start(a, first_row)) / (double)a->nnz;
        shares[thread] = 0;
        for (int level = 0; level < trace->level_count; level++) {
            const int64_t *misses = trace->levels[level].array_misses;
            double on_x = (double)trace->levels[level].group_misses[group] -
                          entries * (double)(misses[ARRAY_VALUES] + misses[ARRAY_COLUMN_INDICES]) -
                          rows * (double)(misses[ARRAY_ROW_POINTERS] + misses[ARRAY_Y]);
            double delay = levels[level + 1].latency_seconds - levels[level].latency_seconds;
            shares[thread] += fmax(0, on_x) * fmax(0, delay) / (end - first);
        }
        total += shares[thread];
    }
    for (int thread = 0; thread < threads && total > 0; thread++)
        shares[thread] /= total;
    return total > 0;
}

/* A trace that cannot be had costs only its section, unless the kernel itself is at fault. */
static bool trace_explained(struct explanation *explanation, struct error *error)
{
    explanation->traced = trace_kernel(&explanation->inquiry, explanation->explained, &explanation->trace,
                                       &explanation->trace_error);
    return explanation->traced || explanation->trace_error.code != ERROR_NOT_APPLICABLE ||
           FAIL(error, ERROR_NOT_APPLICABLE, "%s", explanation->trace_error.message);
}

static bool estimate(struct explanation *explanation, struct error *error)
{
    const struct speed_inquiry *inquiry = &explanation->inquiry;
    const struct trace *trace = explanation->traced ? &explanation->trace : NULL;
    struct trace plain;
    if (explanation->explained != explanation->kernels)
        trace =
            inquiry->request->share.threads > 1 && trace_kernel(inquiry, explanation->kernels, &plain, NULL)
                ? &plain
                : NULL;
    double shares[THREADS_MAX];
    if (!bounds_estimate(&explanation->bounds, &explanation->evidence, inquiry->a, inquiry->request,
                         &inquiry->twin->machine,
                         trace && share_misses(inquiry, trace, shares) ? shares : NULL, error))
        return false;
    comparison_complete(explanation);
    struct quantity absent = quantity_absent(why_unmeasured(inquiry));
    explanation->energy = (struct energy){absent, absent, absent};
    for (int event = 0; event < COUNTED_COUNT; event++)
        explanation->explained->counts[event] = absent;
    return true;
}

static bool measure(struct explanation *explanation, struct error *error)
{
    static const double bounds_seconds = 0.4;
    const struct speed_inquiry *inquiry = &explanation->inquiry;
    struct load_mark mark = load_mark();
    if (!bounds_measure(&explanation->bounds, &explanation->evidence, inquiry->a, inquiry->request,
                        bounds_seconds, error))
        return false;
    comparison_complete(explanation);
    if (!comparison_measure(explanation, error))
        return false;
    explanation->busy = load_was_busy(mark, inquiry->twin->machine.cpus);
    return true;
}

static void list_classes(struct explanation *explanation)
{
    unsigned classes = bounds_classify(&explanation->bounds),
             dominant = bounds_dominant(&explanation->bounds);
    const unsigned turns[] = {classes & dominant, classes & ~dominant};
    for (size_t turn = 0; turn < COUNT_OF(turns); turn++)
        for (const struct class_description *each = class_table; each < class_table + BOTTLENECK_CLASSES;
             each++)
            if (turns[turn] & each->bit)
                explanation->classes[explanation->class_count++] = each;
}

static bool investigate(struct explanation *explanation, struct error *error)
{
    const struct speed_inquiry *inquiry = &explanation->inquiry;
    if (inquiry->a->nnz == 0)
        return FAIL(error, ERROR_INVALID, "the matrix has no entries, so there is no multiply to explain");
    if (!comparison_begin(explanation, error) || !trace_explained(explanation, error) ||
        !(explanation->basis == BASIS_MEASURED ? measure : estimate)(explanation, error))
        return false;
    list_classes(explanation);
    comparison_place(explanation);
    double rows = (double)inquiry->a->rows, per_row = (double)inquiry->a->nnz / rows;
    explanation->formula_flops_per_byte = quantity_of(gao_bakos_intensity(rows, per_row), BASIS_ESTIMATED);
    explanation->formula_flops_per_second = gao_bakos_peak(inquiry->twin, rows, per_row);
    verdict_reach(explanation);
    return true;
}

struct explanation *explain_matrix(const struct speed_inquiry *inquiry, struct error *error)
{
    struct explanation *explanation = calloc(1, sizeof *explanation);
    if (!explanation) {
        fail_for_memory(error);
        return NULL;
    }
    explanation->inquiry = *inquiry;
    explanation->basis = why_unmeasured(inquiry) ? BASIS_ESTIMATED : BASIS_MEASURED;
    if (investigate(explanation, error))
        return explanation;
    free(explanation);
    return NULL;
}
