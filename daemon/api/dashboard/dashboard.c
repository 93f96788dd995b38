/* The dashboard's files, and the example matrices that it offers. */
#include "daemon/api/area.h"

#include "daemon/service/delegation.h"
#include "kernels/base/numbers.h"
#include "profiler/json/fields.h"
#include "profiler/matrices/generate/examples.h"
#include "profiler/matrices/generate/generate.h"
#include "profiler/text/embedded.h"
#include "store/files/file.h"
#include "store/matrix/write.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const struct embedded_file embedded_web[];

static const char *content_type_of(const char *name)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (file_has_extension(name, types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

/* `folder` is empty or ends in a slash. */
static struct reply reply_web_file(const char *folder, const char *name)
{
    char path[SUBJECT_BYTES + 32];
    snprintf(path, sizeof path, "web/%s%s", folder, name);
    for (const struct embedded_file *file = embedded_web; file->name; file++)
        if (strcmp(file->name, path) == 0)
            return (struct reply){
                .status = HTTP_OK, .text = strdup(file->text), .content_type = content_type_of(name)};
    return reply_problem(HTTP_NOT_FOUND, "the dashboard has no file %s", path);
}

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

static struct reply get_examples(const struct call *call)
{
    (void)call;
    json_t *list = json_array();
    for (const struct example *example = example_table; example->name; example++)
        list = with_element(list, json_pack("{s:s, s:s, s:s}", "name", example->name, "title", example->title,
                                            "summary", example->summary));
    return reply_json(with_member(json_object(), "examples", list));
}

/* Writes a file of the one that "example" names to the output. */
static json_t *task_example(struct task *task, struct error *error)
{
    task_give_way();
    const char *name = "";
    fields_string(&task->arguments, "example", &name);
    const struct example *example = example_find(name);
    struct csr a = {0};
    bool written = (example || FAIL(error, ERROR_INVALID, "there is no such example")) &&
                   (dup2(TASK_OUTPUT, STDOUT_FILENO) >= 0 || FAIL(error, ERROR_SYSTEM, "no output: %m")) &&
                   example_generate(&a, example, error) &&
                   matrix_write(&a, "-", &(struct write_options){.format = WRITE_NPZ, .threads = 1}, error);
    generated_free(&a);
    return written ? json_object() : NULL;
}

static struct reply get_example(const struct call *call)
{
    if (!example_find(call->subject))
        return reply_problem(HTTP_NOT_FOUND, "there is no example %s; /v1/examples lists them",
                             call->subject);
    struct call delegated = *call;
    json_auto_t *arguments = json_pack("{s:s}", "example", call->subject);
    delegated.query = arguments;
    struct reply reply = relay_worker(&delegated, "example");
    if (reply.status == HTTP_OK)
        reply.content_type = "application/octet-stream";
    return reply;
}

static const struct route routes[] = {
    {"GET", "/", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, .handle = get_page},
    {"GET", "/dashboard/{page}", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, .handle = get_page},
    {"GET", "/web/{file}", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, .handle = get_file},
    {"GET", "/web/pages/{file}", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, .handle = get_page_module},
    {"GET", "/web/parts/{file}", ACCESS_PUBLIC, ACCEPTS_NOTHING, NULL, .handle = get_part_module},
    {"GET", "/v1/examples", ACCESS_ANYONE, ACCEPTS_NOTHING, NULL, .handle = get_examples},
    {"GET", "/v1/examples/{name}", ACCESS_ANYONE, ACCEPTS_NOTHING, NULL, .handle = get_example},
    {0},
};

static const struct task_kind tasks[] = {{"example", task_example}, {0}};

const struct area dashboard_area = {.routes = routes, .tasks = tasks};
