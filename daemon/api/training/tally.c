#include "daemon/api/training/tally.h"

const char *const tally_names[TALLY_COUNT] = {"next_upload", "next_index", "generated", "uploaded",
                                              "busy",        "skipped",    "wrong",     "crashed"};

int64_t tally_get(const struct job *job, enum tally tally)
{
    return json_integer_value(json_object_get(job->results, tally_names[tally]));
}

void tally_raise(struct job *job, enum tally tally)
{
    json_integer_set(json_object_get(job->results, tally_names[tally]), tally_get(job, tally) + 1);
}
