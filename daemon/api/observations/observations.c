/* The routes that keep and show observed runs. */
#include "daemon/api/area.h"

#include "daemon/service/listing.h"
#include "store/database/tables/observations.h"

#include <stdlib.h>

static struct reply post_observation(const struct call *call)
{
    struct observation *observation = malloc(sizeof *observation);
    if (!observation)
        return reply_json(NULL);
    struct error error;
    struct reply reply = {.status = HTTP_CREATED};
    if (!observation_from_json(call->json, observation, &error))
        reply = reply_error(HTTP_UNPROCESSABLE_CONTENT, &error);
    else if (!database_save_observation(call->service->database, call->caller.user, observation, &error))
        reply = reply_error(HTTP_SERVICE_UNAVAILABLE, &error);
    else
        reply.json = json_pack("{s:I}", "id", (json_int_t)observation->id);
    free(observation);
    return reply;
}

static struct reply get_observations(const struct call *call)
{
    static const struct listing listing = {"observations", "observations.csv", &observations_query};
    return reply_listing(call, &listing, 0);
}

static struct reply get_observation(const struct call *call)
{
    return reply_record(call, &observation_query, "observation");
}

static struct reply delete_observation(const struct call *call)
{
    return delete_record(call, "observations", "observation");
}

static const struct route routes[] = {
    {"POST", "/v1/observations", ACCESS_KNOWN_USER, ACCEPTS_JSON, NULL, .handle = post_observation},
    {"GET", "/v1/observations", ACCESS_KNOWN_USER, ACCEPTS_NOTHING, OPTIONS(LISTING_PARAMETERS),
     .handle = get_observations},
    {"GET", "/v1/observations/{id}", ACCESS_KNOWN_USER, ACCEPTS_NOTHING, NULL, .handle = get_observation},
    {"DELETE", "/v1/observations/{id}", ACCESS_KNOWN_USER, ACCEPTS_NOTHING, NULL,
     .handle = delete_observation},
    {0},
};

const struct area observations_area = {.routes = routes};
