#include "profiler/json/timings.h"

#include "profiler/json/fields.h"
#include "profiler/json/request.h"

#include <string.h>

bool kernel_from_name(const char *name, struct variant *variant)
{
    char spelling[KERNEL_NAME_BYTES];
    if (strlen(name) >= sizeof spelling || !variant_parse(name, variant, NULL))
        return false;
    variant_name(variant, spelling);
    return strcmp(name, spelling) == 0;
}

json_t *kernel_to_json(const struct variant *variant)
{
    char name[KERNEL_NAME_BYTES];
    variant_name(variant, name);
    return json_string(name);
}

static json_t *timing_to_json(const struct timing *timing)
{
    return json_pack("{s:o, s:i, s:i, s:f, s:f, s:I}", "kernel", kernel_to_json(&timing->variant), "revision",
                     timing->revision, "threads", timing->threads, "seconds", timing->seconds,
                     "setup_seconds", timing->setup_seconds, "extra_bytes", (json_int_t)timing->extra_bytes);
}

json_t *timings_to_json(const struct request *request, const struct timing *timings, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        array = with_element(array, timing_to_json(&timings[i]));
    return with_member(request_to_json(request), "timings", array);
}

bool timing_from_json(const json_t *json, const struct request *request, struct timing *timing, bool *known,
                      struct error *error)
{
    *timing = (struct timing){0};
    const char *name = "";
    struct fields fields = fields_open(json, "a timing", error);
    fields_string(&fields, "kernel", &name);
    fields_int(&fields, "revision", 0, INT32_MAX, &timing->revision);
    fields_int(&fields, "threads", 1, request->share.threads, &timing->threads);
    fields_number(&fields, "seconds", SECONDS_MIN, SECONDS_MAX, &timing->seconds);
    fields_number(&fields, "setup_seconds", 0, SECONDS_MAX, &timing->setup_seconds);
    fields_int64(&fields, "extra_bytes", 0, EXTRA_BYTES_MAX, &timing->extra_bytes);
    *known = kernel_from_name(name, &timing->variant);
    return !fields.failed;
}

bool timings_from_json(const json_t *json, const struct request *request, struct timing timings[TIMINGS_MAX],
                       int *count, struct error *error)
{
    const json_t *array = json_object_get(json, "timings");
    if (!json_is_array(array) || json_array_size(array) > TIMINGS_MAX)
        return FAIL(error, ERROR_INVALID, "\"timings\" must be an array of at most %d", TIMINGS_MAX);
    *count = 0;
    for (size_t i = 0; i < json_array_size(array); i++) {
        bool known = false;
        if (!timing_from_json(json_array_get(array, i), request, &timings[*count], &known, error))
            return false;
        *count += known;
    }
    return true;
}
