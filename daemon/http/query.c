#include "daemon/http/query.h"

#include <stdlib.h>

struct option_list query_options(const struct question *question, const struct option_spec *const *own,
                                 bool reads_matrix)
{
    struct option_list options = {.audience = FOR_API};
    if (question)
        options_add_question(&options, question);
    options_add(&options, own);
    options_add(&options, reads_matrix ? reading_options : NULL);
    return options;
}

bool asked_read(struct asked *asked, const struct question *question, const struct option_list *options,
                const json_t *given, struct error *error)
{
    *asked = (struct asked){question, .common.given = (json_t *)given};
    if (question && question->settings_bytes && !(asked->settings = calloc(1, question->settings_bytes)))
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the options");
    void *homes[OPTION_HOMES] = {asked->settings, &asked->common, &asked->reading};
    return options_check_needed(options, "this route", given, error) &&
           options_read(options, given, homes, error) && common_check(&asked->common, error);
}

bool asked_read_question(struct asked *asked, const struct question *question, const json_t *given,
                         struct error *error)
{
    struct option_list options = query_options(question, NULL, false);
    return asked_read(asked, question, &options, given, error);
}

void asked_free(struct asked *asked)
{
    free(asked->settings);
    asked->settings = NULL;
}
