#include "daemon/explain/routes.h"

#include "daemon/advising.h"
#include "daemon/explain/order.h"
#include "daemon/relay.h"
#include "daemon/tasks/explaining.h"
#include "kernels/base/team.h"

#include <unistd.h>

static const struct parameter explain_parameters[] = {
    {"calls", PARAMETER_COUNT, CALLS_MAX},
    {"threads", PARAMETER_COUNT, THREADS_MAX},
    {"kernel", PARAMETER_TEXT, 0},
    {"machine", PARAMETER_TEXT, 0},
    {"set", PARAMETER_LIST, 0},
    {"reading", PARAMETER_READING, 0},
    {0},
};

/* Models and timings are the daemon's, so for a machine that may have them a first worker describes the
 * matrix. For any other the cost model ranks, and one worker does it all. */
static struct reply explain_on(const struct call *call, const struct twin *twin)
{
    struct reply reply;
    json_t *description = NULL;
    if (twin_is_real(twin) && !(description = call_worker(call, "describe", 0, &reply)))
        return reply;
    struct error error;
    struct explain_client client = {&call->caller, presume_share(call), call->query};
    json_t *order = explain_order(call->service, &client, twin, description, &error);
    json_decref(description);
    if (!order)
        return reply_error(HTTP_INTERNAL_SERVER_ERROR, &error);
    struct call ordered = *call;
    ordered.query = order;
    if (json_object_update_missing(order, (json_t *)call->query) == 0 &&
        lseek(call->upload, 0, SEEK_SET) == 0)
        reply = relay_worker(&ordered, "explain");
    else
        reply = reply_problem(HTTP_INTERNAL_SERVER_ERROR, "cannot pass the upload on: %m");
    json_decref(order);
    return reply;
}

static struct reply post_explain(const struct call *call)
{
    struct explain_options options;
    struct error error;
    if (!explain_options_read(call->query, &options, &error))
        return reply_error(HTTP_BAD_REQUEST, &error);
    struct twin twin = {0};
    struct reply reply;
    if (twins_resolve(call, &twin, &reply))
        reply = explain_on(call, &twin);
    twin_free(&twin);
    return reply;
}

const struct route explain_routes[] = {
    {"POST", "/v1/explain", ACCESS_KNOWN_USER, ACCEPTS_FILE, explain_parameters, post_explain},
    {0},
};
