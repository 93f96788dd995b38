#include "daemon/http/call.h"

#include <stdlib.h>
#include <string.h>

int64_t call_number(const struct call *call)
{
    return call->subject[strspn(call->subject, "0123456789")] ? 0 : strtoll(call->subject, NULL, 10);
}

const char *call_text(const struct call *call, const char *name)
{
    return json_string_value(json_object_get(call->query, name));
}

const char *call_text_or_empty(const struct call *call, const char *name)
{
    const char *text = call_text(call, name);
    return text ? text : "";
}

int64_t call_count(const struct call *call, const char *name)
{
    return json_integer_value(json_object_get(call->query, name));
}
