/* The profile-guided classifier (Elafrou et al., Figure 4), and its pool of optimisations (Table II). */
#include "profiler/explain/bounds/bounds.h"

#include <limits.h>
#include <math.h>

const struct class_description class_table[BOTTLENECK_CLASSES] = {
    {CLASS_MB, "MB", "memory bandwidth", "delta-coded column indices, with vectorisation"},
    {CLASS_ML, "ML", "the latency of reading x", "software prefetching of x"},
    {CLASS_IMB, "IMB", "imbalance among threads", "long rows shared among threads, or dynamic scheduling"},
    {CLASS_CMP, "CMP", "computation", "an unrolled, vectorised inner loop"},
};

static const double latency_threshold = 1.25;
static const double imbalance_threshold = 1.24;
/* The paper gives no figure for P_CSR being about P_MB. This one is as wide as its other two. */
static const double bandwidth_threshold = 1.25;
/* A limit that takes less than a third of the time is not what holds the multiply back. */
static const double minor_limit = 3;

/* The paper also calls a matrix CMP if P_CMP > P_peak, taking that for a working set that fits the cache.
 * Here the bandwidth is that of the working set, so it only means that the core has time to spare. */
unsigned bounds_classify(const struct bounds *bounds)
{
    unsigned classes = 0;
    if (bounds->imbalance > imbalance_threshold * bounds->csr)
        classes |= CLASS_IMB;
    if (bounds->latency > latency_threshold * bounds->csr)
        classes |= CLASS_ML;
    if (bounds->csr > 0 && bounds->bandwidth <= bandwidth_threshold * bounds->csr)
        classes |= CLASS_MB;
    else if (bounds->compute < bounds->bandwidth && bounds->compute < minor_limit * bounds->csr)
        classes |= CLASS_CMP;
    return classes;
}

enum bottleneck_class bounds_dominant(const struct bounds *bounds)
{
    unsigned classes = bounds_classify(bounds);
    enum bottleneck_class loss = bounds->imbalance > bounds->latency ? CLASS_IMB : CLASS_ML;
    if (!(classes & loss))
        loss = classes & (CLASS_IMB | CLASS_ML);
    enum bottleneck_class ceiling = classes & (CLASS_MB | CLASS_CMP);
    /* Latency and imbalance are time lost below a ceiling, so they come first unless they are minor. */
    double lost_share = 1 - bounds->csr / fmax(bounds->imbalance, bounds->latency);
    if (loss && (!ceiling || lost_share * minor_limit >= 1))
        return loss;
    return ceiling ? ceiling : bounds->compute < bounds->bandwidth ? CLASS_CMP : CLASS_MB;
}

/* Uneven threads come from a few long rows, or else from regions that cost more per entry. */
static enum schedule balancing_schedule(const struct request *request)
{
    const struct traits *traits = &request->traits;
    bool has_long_rows = traits->row_max > 8 * traits->row_mean &&
                         traits->row_max * 8 * request->share.threads > (double)traits->nnz;
    return has_long_rows ? SCHEDULE_SPLIT : SCHEDULE_DYNAMIC;
}

/* A remedy that is missing counts for more than all that were not asked for. */
static int mismatch(bool wanted, bool present)
{
    enum { MISSING = 16, UNASKED = 2 };
    return wanted == present ? 0 : wanted ? MISSING : UNASKED;
}

static int distance(unsigned classes, const struct request *request, const struct forecast *forecast)
{
    enum { FEWER_THREADS = 128, OUTSIDE_THE_POOL = 256 };
    const struct variant *variant = &forecast->variant;
    int sum = forecast->threads < request->share.threads ? FEWER_THREADS : 0;
    if (variant->family != csr_plain.family || variant->ordering || variant->packed)
        return sum + OUTSIDE_THE_POOL;
    if (!classes)
        return sum + !variant_equal(variant, &csr_plain);

    bool vectorise = classes & (CLASS_MB | CLASS_CMP);
    bool balances = variant->schedule == SCHEDULE_SPLIT || variant->schedule == SCHEDULE_MERGE ||
                    variant->schedule == SCHEDULE_DYNAMIC;
    sum += vectorise ? mismatch(true, csr_method(variant) == METHOD_VECTOR)
                     : mismatch(false, csr_method(variant) != METHOD_PLAIN);
    sum += mismatch(classes & CLASS_MB, variant->index) + mismatch(classes & CLASS_ML, variant->prefetch);
    if (classes & CLASS_IMB)
        return sum + (variant->schedule == (int)balancing_schedule(request) ? 0 : balances ? 8 : 16);
    return sum + mismatch(false, variant->schedule != SCHEDULE_BALANCED);
}

int bounds_choose(unsigned classes, const struct request *request, const struct forecast *forecasts,
                  int count)
{
    int nearest = 0;
    int least = INT_MAX;
    for (int i = 0; i < count; i++) {
        int own = distance(classes, request, &forecasts[i]);
        if (own < least || (own == least && forecasts[i].seconds < forecasts[nearest].seconds)) {
            least = own;
            nearest = i;
        }
    }
    return nearest;
}
