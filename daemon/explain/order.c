#include "daemon/explain/order.h"

#include "daemon/advising.h"
#include "daemon/tasks/explaining.h"
#include "profiler/json/advice.h"
#include "profiler/json/request.h"

json_t *explain_order(struct service *service, const struct explain_client *client, const struct twin *twin,
                      const json_t *description, struct error *error)
{
    struct explain_options asked;
    struct request request = {.share = client->share};
    if (!explain_options_read(client->options, &asked, error) ||
        (description && !description_from_json(description, &request.traits, &request.fingerprint, error)))
        return NULL;
    request.calls = asked.calls;
    twin_adapt_request(twin, asked.threads, &request);
    json_t *order = with_member(json_object(), "twin", twin_to_json(twin, TWIN_BRIEF));
    order =
        with_member(order, "request",
                    description ? request_to_json(&request) : with_request_options(json_object(), &request));
    if (description)
        order = with_member(
            order, "advice",
            twin->origin == TWIN_HOST
                ? advise_on_host(service, client->caller, &request, ALTERNATIVES_MAX, true)
                : advise_on_twin(service, twin, &request, ALTERNATIVES_MAX, true, &(struct advice){0}));
    if (!order)
        fail_for_memory(error);
    return order;
}
