#include "client/command/cli/answer.h"

#include <inttypes.h>

bool answer_show(const struct invocation *invocation, json_t *answer, void (*print)(const json_t *answer),
                 struct error *error)
{
    if (!answer || invocation->format == OUTPUT_JSON)
        return answer && print_json(answer, error);
    if (print)
        print(answer);
    json_decref(answer);
    return true;
}

void answer_print_page(const json_t *answer, const char *name, const struct table_column *columns,
                       table_filler *fill)
{
    const json_t *records = json_object_get(answer, name);
    int count = (int)json_array_size(records);
    int64_t total = member_integer(answer, "total"), end = member_integer(answer, "offset") + count;
    if (count == 0)
        printf(total ? "No %s that far back.\n" : "No %s.\n", name);
    else
        table_print(columns, count, fill, records);
    if (count > 0 && end < total)
        printf("\n%d of %s; --offset %" PRId64 " shows the next.\n", count, spell_count(total).text, end);
}
