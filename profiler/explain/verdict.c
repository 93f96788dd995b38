/* What limits the matrix, how far it is from the limit, and what to do. */
#include "profiler/explain/steps.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

/* Two timings of one kernel differ by a few percent. */
static const double least_gain = 1.05;

__attribute__((format(printf, 2, 3))) static void tell(struct verdict *verdict, const char *format, ...)
{
    size_t length = strlen(verdict->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict->text + length, sizeof verdict->text - length, format, arguments);
    va_end(arguments);
}

static const char *why_computation(const struct speed_inquiry *inquiry)
{
    static const double short_row = 8;
    const struct request *request = inquiry->request;
    struct variant baseline = csr_plain;
    struct cost cost =
        forecast_estimate(request, &inquiry->twin->machine, &baseline, request->share.threads).cost;
    if (cost.branch_seconds > cost.compute_seconds / 2)
        return "rows of irregular length make it mispredict their ends";
    return request->traits.row_mean < short_row ? "much of the work is starting and ending short rows"
                                                : "it adds a row's entries one at a time";
}

static bool team_dominates(const struct explanation *explanation)
{
    return explanation->evidence.threads > 1 &&
           2 * bounds_spread(&explanation->evidence).slowest_seconds < explanation->kernels[0].seconds.value;
}

/* Each bound takes one bottleneck away, and may promise more than the next leaves. */
static void tell_gain(const struct bounds *bounds, double bound, struct verdict *verdict)
{
    tell(verdict, " it would be %.2fx as fast", bound / bounds->csr);
    if (bound > least_gain * bounds->bandwidth)
        tell(verdict, ", but the bandwidth allows only %.2fx", bounds->bandwidth / bounds->csr);
    tell(verdict, ".");
}

static void tell_limit(const struct explanation *explanation, struct verdict *verdict)
{
    const struct bounds *bounds = &explanation->bounds;
    tell(verdict, "csr/plain is limited by ");
    if (team_dominates(explanation)) {
        verdict->limit = "overhead";
        tell(verdict, "the cost of starting %d threads, which exceeds their work.",
             explanation->evidence.threads);
        return;
    }
    switch (bounds_dominant(bounds)) {
    case CLASS_ML:
        verdict->limit = "latency";
        tell(verdict, "the latency of reading x: with x read in order");
        tell_gain(bounds, bounds->latency, verdict);
        break;
    case CLASS_IMB:
        verdict->limit = "imbalance";
        tell(verdict, "imbalance among threads: with even threads");
        tell_gain(bounds, bounds->imbalance, verdict);
        break;
    case CLASS_MB:
        verdict->limit = "bandwidth";
        tell(verdict, "memory bandwidth: to go much faster, a kernel must move fewer bytes.");
        break;
    default:
        verdict->limit = "computation";
        tell(verdict, "computation: %s.", why_computation(&explanation->inquiry));
    }
    for (int i = 1; i < explanation->class_count; i++)
        tell(verdict, "%s%s%s", i == 1 ? " Next comes " : ", then ", explanation->classes[i]->limit,
             i + 1 == explanation->class_count ? "." : "");
}

static double total_seconds(const struct explanation *explanation, const struct compared_kernel *compared)
{
    return compared->setup_seconds + (double)explanation->inquiry.request->calls * compared->seconds.value;
}

/* Among predictions, the ranking has already chosen. */
static const struct compared_kernel *choose(const struct explanation *explanation)
{
    const struct compared_kernel *baseline = explanation->kernels, *best = baseline;
    for (const struct compared_kernel *other = baseline; other < baseline + explanation->kernel_count;
         other++) {
        if (explanation->basis == BASIS_MEASURED
                ? other->speedup.value >= least_gain &&
                      total_seconds(explanation, other) < total_seconds(explanation, best)
                : other->roles >> ROLE_ADVISED & 1)
            best = other;
    }
    return best;
}

static void tell_speed(const struct explanation *explanation, const struct compared_kernel *compared,
                       struct verdict *verdict)
{
    tell(verdict, "%s %.2fx as fast, at a memory efficiency of %.*f%%.",
         explanation->basis == BASIS_MEASURED ? "ran" : "should run", compared->speedup.value,
         percent_decimals(compared->memory_efficiency.value), 100 * compared->memory_efficiency.value);
}

void verdict_reach(struct explanation *explanation)
{
    struct verdict *verdict = &explanation->verdict;
    const struct bounds *bounds = &explanation->bounds;
    const struct compared_kernel *baseline = explanation->kernels, *explained = explanation->explained;
    const struct compared_kernel *choice = choose(explanation);
    *verdict = (struct verdict){.choice = choice};
    if (explanation->basis != BASIS_MEASURED)
        tell(verdict, "By estimate, ");
    else if (explanation->busy)
        tell(verdict, "The node was busy, so this may be wrong: ");
    tell_limit(explanation, verdict);
    tell(verdict, " It reaches %.3g Gflop/s, %.*f%% of what the bandwidth allows CSR. ", bounds->csr / 1e9,
         percent_decimals(bounds->csr / bounds->bandwidth), 100 * bounds->csr / bounds->bandwidth);
    if (explained != baseline && explained != choice) {
        tell(verdict, "%s ", explained->name);
        tell_speed(explanation, explained, verdict);
        tell(verdict, " ");
    }
    if (choice == baseline) {
        tell(verdict, "Keep csr/plain: no other kernel here clearly repays its set-up in %lld call%s.",
             (long long)explanation->inquiry.request->calls,
             explanation->inquiry.request->calls == 1 ? "" : "s");
        return;
    }
    tell(verdict, "Use %s on %d thread%s, which ", choice->name, choice->threads,
         choice->threads == 1 ? "" : "s");
    tell_speed(explanation, choice, verdict);
}
