#include "daemon/api/about/openapi.h"

#include "kernels/base/numbers.h"
#include "profiler/text/embedded.h"

#include <ctype.h>

/* The areas' OpenAPI files. */
extern const struct embedded_file embedded_openapi[];

static json_t *describe_option(const struct option_spec *option)
{
    return option->api_help ? json_string(option->api_help)
                            : json_sprintf("%c%s.", toupper(option->help[0]), option->help + 1);
}

static json_t *schema_of(const struct option_spec *option)
{
    bool is_numeric = option_is_numeric(option);
    const char *type = is_numeric            ? option->take == take_number ? "number" : "integer"
                       : option->placeholder ? "string"
                                             : "boolean";
    json_t *schema = with_member(json_object(), "type", json_string(type));
    if (is_numeric)
        schema = with_member(schema, "minimum", count_to_json(option->least));
    if (option->most > 0 && option->most < UNBOUNDED)
        schema = with_member(schema, is_numeric ? "maximum" : "maxLength", count_to_json(option->most));
    if (option->words) {
        json_t *words = json_array();
        for (const char *const *word = option->words; *word; word++)
            words = with_element(words, json_string(*word));
        schema = with_member(schema, "enum", words);
    }
    if (option->preset)
        schema = with_member(schema, "default",
                             is_numeric ? json_loads(option->preset, JSON_DECODE_ANY, NULL)
                                        : json_string(option->preset));
    return option->example && !is_numeric ? with_member(schema, "examples", json_pack("[s]", option->example))
                                          : schema;
}

/* The statuses that the server itself may give are written once, and each operation gains those it lacks. */
static bool add_responses(json_t *responses, const struct route *route, const json_t *common)
{
    static const char *const by_access[] = {
        [ACCESS_KNOWN_USER] = "known_user", [ACCESS_ADMINISTRATOR] = "administrator"};
    static const char *const by_body[] = {
        [ACCEPTS_JSON] = "json", [ACCEPTS_FILE] = "file", [ACCEPTS_JSON_OR_FILE] = "file"};
    const char *groups[] = {by_access[route->access], by_body[route->accepts], "any"};
    bool whole = true;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        whole &= !groups[i] || json_object_update_missing(responses, json_object_get(common, groups[i])) == 0;
    return whole;
}

/* Of a request or a response, or NULL. */
static bool spell_out_body(json_t *body)
{
    json_t *schema = json_object_get(body, "schema");
    return !schema ||
           (json_object_set_new(body, "content",
                                json_pack("{s:{s:O}}", "application/json", "schema", schema)) == 0 &&
            json_object_del(body, "schema") == 0);
}

static bool spell_out_responses(json_t *responses)
{
    bool whole = true;
    const char *status = NULL;
    json_t *response = NULL;
    json_object_foreach (responses, status, response) {
        if (json_is_string(response))
            whole &= json_object_set_new(responses, status,
                                         json_pack("{s:s, s:O}", "$ref", "#/components/responses/Problem",
                                                   "description", response)) == 0;
        else
            whole &= spell_out_body(response);
    }
    return whole;
}

/* Every schema of an object, however deep it lies. */
static bool spell_out_objects(json_t *json) /* NOLINT(misc-no-recursion) */
{
    bool whole = true;
    const char *name = NULL;
    json_t *member = NULL, *properties = json_object_get(json, "properties");
    for (size_t i = 0; i < json_array_size(json); i++)
        whole &= spell_out_objects(json_array_get(json, i));
    json_object_foreach (json, name, member)
        whole &= spell_out_objects(member);
    if (!properties)
        return whole;

    json_auto_t *always_there = json_copy(properties);
    const json_t *optional = json_object_get(json, "x-optional");
    for (size_t i = 0; i < json_array_size(optional); i++)
        whole &= json_object_del(always_there, json_string_value(json_array_get(optional, i))) == 0;
    json_object_del(json, "x-optional");
    json_t *required = json_array();
    json_object_foreach (always_there, name, member)
        required = with_element(required, json_string(name));
    return json_object_update_missing_new(
               json, json_pack("{s:s, s:o}", "type", "object", "required", required)) == 0 &&
           always_there && whole;
}

/* Its query parameters follow any that its path has. */
static bool complete_operation(json_t *document, const struct route *route, const json_t *common_responses)
{
    char method[8] = "";
    for (int i = 0; route->method[i]; i++)
        method[i] = (char)tolower(route->method[i]);
    json_t *operation =
        json_object_get(json_object_get(json_object_get(document, "paths"), route->path), method);
    json_t *written = json_object_get(operation, "parameters"),
           *parameters = written ? json_incref(written) : json_array();
    struct option_list options = route_options(route);
    for (int i = 0; i < options.count; i++) {
        const struct option_spec *option = options.at[i];
        parameters = with_element(parameters,
                                  json_pack("{s:s, s:s, s:b, s:o, s:o}", "name", option_api_name(option).text,
                                            "in", "query", "required", option->needed != NULL, "description",
                                            describe_option(option), "schema", schema_of(option)));
    }
    json_t *responses = json_object_get(operation, "responses");
    return json_object_set_new(operation, "parameters", parameters) == 0 &&
           add_responses(responses, route, common_responses) && spell_out_responses(responses) &&
           spell_out_body(json_object_get(operation, "requestBody"));
}

/* The schemas KindSettings, and KindRequest, which has the kind and the upload besides. */
static bool add_job(json_t *schemas, const struct job_kind *kind)
{
    struct option_list options = {.audience = FOR_API};
    options_add(&options, kind->question->options);
    json_t *members = json_object();
    for (int i = 0; i < options.count; i++) {
        const struct option_spec *option = options.at[i];
        json_t *schema = option->is_list
                             ? json_pack("{s:s, s:o}", "type", "array", "items", schema_of(option))
                             : schema_of(option);
        members = with_member(members, option_api_name(option).text,
                              with_member(schema, "description", describe_option(option)));
    }
    json_t *asking = with_member(json_copy(members), "kind", json_pack("{s:s}", "const", kind->name));
    asking = with_member(asking, "uploads",
                         json_pack("{s:s, s:i, s:i, s:{s:s}}", "type", "array", "minItems", 1, "maxItems", 1,
                                   "items", "type", "string"));
    char initial = (char)toupper(kind->name[0]);
    json_t *both =
        json_pack("{s#++:{s:s, s:o}, s#++:{s:s, s:[s, s], s:o}}", &initial, 1, kind->name + 1, "Settings",
                  "type", "object", "properties", members, &initial, 1, kind->name + 1, "Request", "type",
                  "object", "required", "kind", "uploads", "properties", asking);
    return json_object_update_new(schemas, both) == 0;
}

json_t *openapi_document(const struct route *const *routes, const struct job_kind *const *job_kinds)
{
    static const char common_name[] = "x-common-responses";
    json_auto_t *document = json_object();
    bool whole = true;
    for (const struct embedded_file *file = embedded_openapi; whole && file->name; file++) {
        json_auto_t *part = json_loads(file->text, 0, NULL);
        whole = spell_out_objects(part) && json_object_update_recursive(document, part) == 0;
    }
    for (int number = 1; whole && route_numbered(routes, number); number++)
        whole = complete_operation(document, route_numbered(routes, number),
                                   json_object_get(document, common_name));
    for (; whole && *job_kinds; job_kinds++)
        whole = !(*job_kinds)->question ||
                add_job(json_object_get(json_object_get(document, "components"), "schemas"), *job_kinds);
    return whole && json_object_del(document, common_name) == 0 ? json_incref(document) : NULL;
}
