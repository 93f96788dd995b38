#include "profiler/matrices/generate/apportion.h"

#include "profiler/matrices/generate/random.h"

enum { SCALE_STEPS = 60, SPREAD_STEPS = 16 };
#define SIGMA_MAX 30.0
#define AIM 0.01
#define TOLERANCE 0.1

static double share_at(const struct quota *quota, double scale)
{
    double share = scale * quota->weight;
    share = share < quota->least ? quota->least : share;
    return share > quota->most ? quota->most : share;
}

/* The shares' sum rises piecewise linearly with the scale: Newton's method, kept inside a bracket. */
static double find_scale(const struct quota *quotas, int64_t count, double sum)
{
    double weights = 0, low = 0, high = INFINITY;
    for (int64_t i = 0; i < count; i++)
        weights += quotas[i].weight;
    double scale = weights > 0 ? sum / weights : 0;
    for (int step = 0; step < SCALE_STEPS; step++) {
        double missing = sum, slope = 0;
        for (int64_t i = 0; i < count; i++) {
            double share = share_at(&quotas[i], scale);
            missing -= share;
            slope += share == scale * quotas[i].weight ? quotas[i].weight : 0;
        }
        if (fabs(missing) < 0.5 + 1e-5 * sum)
            break;
        *(missing > 0 ? &low : &high) = scale;
        double next = slope > 0 ? scale + missing / slope : NAN;
        scale = next > low && next < high ? next : isinf(high) ? 16 * scale : (low + high) / 2;
    }
    return scale;
}

void apportion_by_weight(struct quota *quotas, int64_t count, int64_t sum)
{
    double scale = find_scale(quotas, count, (double)sum), carry = 0.5;
    int64_t missing = sum;
    for (int64_t i = 0; i < count; i++) {
        carry += share_at(&quotas[i], scale);
        quotas[i].count = (int32_t)min64((int64_t)carry, quotas[i].most);
        carry -= quotas[i].count;
        missing -= quotas[i].count;
    }
    for (int64_t before = 0; missing != 0 && missing != before;) {
        before = missing;
        int64_t most = divide_up(max64(missing, -missing), count);
        for (int64_t i = 0; i < count && missing != 0; i++) {
            int64_t wanted = quotas[i].count + max64(-most, min64(most, missing));
            int64_t allowed = max64(quotas[i].least, min64(quotas[i].most, wanted));
            missing -= allowed - quotas[i].count;
            quotas[i].count = (int32_t)allowed;
        }
    }
}

double variation_of(const struct quota *quotas, int64_t count, double *mean)
{
    double sum = 0, squares = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += quotas[i].count;
        squares += (double)quotas[i].count * quotas[i].count;
    }
    *mean = sum / (double)count;
    return sum > 0 ? sqrt(fmax(0, squares * (double)count / (sum * sum) - 1)) : 0;
}

static void apportion_with_sigma(const struct quotas *quotas, double sigma)
{
    for (int64_t i = 0; i < quotas->count; i++)
        quotas->of[i].weight = exp(sigma * quotas->of[i].normal);
    for (int64_t group = 0; group < quotas->groups; group++) {
        int64_t first = quotas->group_start ? quotas->group_start[group] : 0;
        int64_t end = quotas->group_start ? quotas->group_start[group + 1] : quotas->count;
        if (end > first)
            apportion_by_weight(quotas->of + first, end - first, quotas->sums[group]);
    }
}

void apportion(const struct quotas *quotas, double variation, uint64_t seed)
{
    for (int64_t i = 0; i < quotas->count; i++)
        quotas->of[i].normal = (float)random_normal(&seed);
    double sigma = lognormal_sigma(variation), low = 0, high = SIGMA_MAX, mean;
    for (int step = 0; step < SPREAD_STEPS; step++) {
        apportion_with_sigma(quotas, sigma);
        double reached = variation_of(quotas->of, quotas->count, &mean);
        if (fabs(reached - variation) <= AIM * variation || sigma < AIM * variation || sigma == 0)
            break;
        *(reached < variation ? &low : &high) = sigma;
        double ratio = lognormal_sigma(variation) / fmax(1e-3, lognormal_sigma(reached));
        double next = sigma * pow(ratio, step + 1);
        sigma = next > low && next < high ? next : (low + high) / 2;
    }
}

bool check_variation(const struct quota *quotas, int64_t count, double variation, const char *option,
                     struct error *error)
{
    double mean, reached = variation_of(quotas, count, &mean);
    /* Whole numbers may have to deviate by a half from their mean. */
    bool rounded = reached > variation && reached * mean <= 0.5 + 1e-9;
    return rounded || fabs(reached - variation) <= TOLERANCE * fmax(variation, 0.2) ||
           FAIL(error, ERROR_INVALID, "--%s %g is out of reach with the other features; the nearest was %.3g",
                option, variation, reached);
}
