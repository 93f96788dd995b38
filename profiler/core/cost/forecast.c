#include "profiler/core/cost/forecast.h"

struct forecast forecast_estimate(const struct request *request, const struct machine *machine,
                                  const struct variant *variant, int threads)
{
    struct forecast forecast = {
        .variant = *variant, .threads = threads, .spread = {1 / ESTIMATE_SPREAD, ESTIMATE_SPREAD}};
    struct problem problem = request_problem(request, threads);
    registry_estimate(variant, &problem, &forecast.work);
    forecast.cost = cost_of(&forecast.work, machine, threads, request->share.ranks);
    forecast.seconds = forecast.cost.seconds;
    forecast.setup_seconds = forecast.cost.setup_seconds;
    return forecast;
}

/* Tries all the threads, then halves them for as long as that is no slower. */
int forecast_threads(const struct request *request, const struct machine *machine,
                     const struct variant *variant, struct forecast forecasts[2])
{
    /* What a team costs is known only roughly. Above this share of the time it may change the choice. */
    static const double team_matters = 0.12;
    forecasts[0] = forecast_estimate(request, machine, variant, request->share.threads);
    int count = 1;
    while (forecasts[0].threads > 1 && forecasts[0].cost.team_seconds > team_matters * forecasts[0].seconds) {
        struct forecast fewer = forecast_estimate(request, machine, variant, forecasts[0].threads / 2);
        bool better = fewer.seconds <= forecasts[0].seconds;
        if (better || count == 1 || fewer.seconds < forecasts[1].seconds)
            forecasts[1] = better ? forecasts[0] : fewer;
        count = 2;
        if (!better)
            break;
        forecasts[0] = fewer;
    }
    return count;
}
