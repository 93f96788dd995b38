#include "daemon/reordering.h"

#include "daemon/relay.h"
#include "profiler/matrices/reorder/reorder.h"

static const struct parameter reorder_parameters[] = {
    {"method", PARAMETER_TEXT, 0},
    {"reading", PARAMETER_READING, 0},
    {0},
};

static struct reply post_reorder(const struct call *call)
{
    const char *name = json_string_value(json_object_get(call->query, "method"));
    enum reorder_method method;
    struct error error;
    if (!name)
        return reply_problem(HTTP_BAD_REQUEST, "this route needs a method, as in ?method=rcm");
    if (!reorder_method_parse(name, &method, &error) || !reorder_method_is_built(method, &error))
        return reply_error(HTTP_BAD_REQUEST, &error);
    return relay_worker(call, "reorder");
}

const struct route reordering_routes[] = {
    {"POST", "/v1/reorder", ACCESS_ANYONE, ACCEPTS_FILE, reorder_parameters, post_reorder},
    {0},
};
