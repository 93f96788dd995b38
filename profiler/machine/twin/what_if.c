#include "profiler/machine/twin/what_if.h"

#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "profiler/json/advice.h"

struct twin_title twin_title(const struct twin *twin)
{
    struct twin_title title;
    snprintf(title.text, sizeof title.text, "%s%s%s", twin->name, *twin->changes ? " with " : "",
             twin->changes);
    return title;
}

void twin_adapt_request(const struct twin *twin, int threads, struct request *request)
{
    const struct machine *machine = &twin->machine;
    struct share *share = &request->share;
    if (!twin->local)
        *share = (struct share){.threads = (int)min64(machine->cpus, THREADS_MAX), .ranks = 1};
    if (!twin->local && request->max_extra_bytes == 0)
        request->max_extra_bytes = machine->levels[machine->level_count - 1].size_bytes / 2 + 1;
    if (threads > 0)
        share->threads = threads;
    if (twin->origin != TWIN_HOST)
        share->isas = machine->isas;
}

json_t *twin_advise(const struct twin *twin, const struct request *request, int alternatives, bool brief,
                    struct advice *advice)
{
    advice_rank(request, &twin->machine, NULL, NULL, 0, advice);
    json_t *json = advice_to_json(request, advice, twin_title(twin).text, alternatives, brief);
    json = with_member(with_member(json, "rcm_chance", json_null()), "model", json_null());
    json_t *caveat =
        json_string("The cost model alone predicts: timings and trained models hold only for the "
                    "machine that they came from.");
    return with_member(json, "assumptions", with_element(remarks_to_json(&twin->assumptions), caveat));
}
