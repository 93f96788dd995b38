#include "daemon/dashboard/routes.h"

#include "daemon/dashboard/files.h"
#include "daemon/relay.h"
#include "profiler/json/fields.h"
#include "profiler/matrices/generate/examples.h"

enum { PATTERN_CELLS_MAX = 512 };

/* Every page is the same document, whose script reads the address. */
static struct reply get_page(const struct call *call)
{
    (void)call;
    return reply_web_file("", "index.html");
}

static struct reply get_file(const struct call *call)
{
    return reply_web_file("", call->subject);
}

static struct reply get_page_module(const struct call *call)
{
    return reply_web_file("pages/", call->subject);
}

static struct reply get_part_module(const struct call *call)
{
    return reply_web_file("parts/", call->subject);
}

static const struct parameter describe_parameters[] = {
    {"cells", PARAMETER_COUNT, PATTERN_CELLS_MAX},
    {"method", PARAMETER_TEXT, 0},
    {"reading", PARAMETER_READING, 0},
    {0},
};

static struct reply post_describe(const struct call *call)
{
    return relay_worker(call, "portray");
}

static struct reply get_examples(const struct call *call)
{
    (void)call;
    json_t *list = json_array();
    for (const struct example *example = example_table; example->name; example++)
        list = with_element(list, json_pack("{s:s, s:s, s:s}", "name", example->name, "title", example->title,
                                            "summary", example->summary));
    return reply_json(with_member(json_object(), "examples", list));
}

static struct reply get_example(const struct call *call)
{
    if (!example_find(call->subject))
        return reply_problem(HTTP_NOT_FOUND, "there is no example %s; /v1/examples lists them",
                             call->subject);
    struct call order = *call;
    json_t *arguments = json_pack("{s:s}", "example", call->subject);
    order.query = arguments;
    struct reply reply = relay_worker(&order, "example");
    json_decref(arguments);
    if (reply.status == HTTP_OK)
        reply.content_type = "application/octet-stream";
    return reply;
}

const struct route dashboard_routes[] = {
    {"GET", "/", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, get_page},
    {"GET", "/dashboard/{page}", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, get_page},
    {"GET", "/web/{file}", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, get_file},
    {"GET", "/web/pages/{file}", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, get_page_module},
    {"GET", "/web/parts/{file}", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, get_part_module},
    {"POST", "/v1/describe", ACCESS_ANYONE, ACCEPTS_FILE, describe_parameters, post_describe},
    {"GET", "/v1/examples", ACCESS_ANYONE, ACCEPTS_NOTHING, NULL, get_examples},
    {"GET", "/v1/examples/{name}", ACCESS_ANYONE, ACCEPTS_NOTHING, NULL, get_example},
    {0},
};
