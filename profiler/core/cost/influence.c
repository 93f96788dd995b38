#include "profiler/core/cost/influence.h"

#include "profiler/core/features/features.h"

#include <math.h>

/* A kernel that no longer applies has no speedup. */
static double speedup_of(const struct request *request, const struct machine *machine,
                         const struct forecast *forecast, const struct forecast *baseline)
{
    struct problem problem = request_problem(request, forecast->threads);
    if (!registry_accepts(&forecast->variant, &problem, NULL))
        return 1;
    return forecast_estimate(request, machine, &baseline->variant, baseline->threads).seconds /
           forecast_estimate(request, machine, &forecast->variant, forecast->threads).seconds;
}

void influence_estimate(struct influence *influence, const struct request *request,
                        const struct machine *machine, const struct forecast *forecast,
                        const struct forecast *baseline)
{
    const struct traits *traits = &request->traits;
    struct traits assumed;
    features_assume(&assumed, traits->rows, traits->cols, traits->nnz, traits->value_type);
    struct request altered = *request;
    double speedup = baseline->cost.seconds / forecast->cost.seconds;
    *influence = (struct influence){0};
    for (size_t row = 0; row < feature_count; row++) {
        const struct feature *feature = &feature_table[row];
        double usual = feature_get(&assumed, feature);
        if (isnan(usual) || usual == feature_get(traits, feature))
            continue;
        feature_set(&altered.traits, feature, usual);
        influence->log_speedup[row] = log(speedup / speedup_of(&altered, machine, forecast, baseline));
        feature_set(&altered.traits, feature, feature_get(traits, feature));
    }
}

void influence_rank(struct influence *influence, int features[WEIGHTY_FEATURES])
{
    static const double negligible = 0.01;
    for (int place = 0; place < WEIGHTY_FEATURES; place++) {
        double greatest = negligible;
        features[place] = -1;
        for (size_t row = 0; row < feature_count; row++) {
            if (fabs(influence->log_speedup[row]) > greatest) {
                greatest = fabs(influence->log_speedup[row]);
                features[place] = (int)row;
            }
        }
        if (features[place] >= 0)
            influence->log_speedup[features[place]] = 0;
    }
}
