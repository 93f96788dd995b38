#include "profiler/questions/reorder.h"

static bool check(const struct inquiry *inquiry, struct error *error)
{
    const struct reorder_settings *settings = inquiry->settings;
    return reorder_method_is_built(settings->method, error);
}

static bool answer(struct inquiry *inquiry, struct error *error)
{
    const struct reorder_settings *settings = inquiry->settings;
    const struct csr *a = inquiry->a;
    struct reorder_findings found;
    bool ok = reorder_compute(&found.reordering, settings->method, a, inquiry->threads, error) &&
              reorder_measure(&found.reordering, a, inquiry->threads, &found.effect, error) &&
              inquiry->present(inquiry,
                               reorder_to_json(&found.reordering, a, &found.effect, !inquiry->writes_files),
                               &found, error);
    reorder_free(&found.reordering);
    return ok;
}

const struct question reorder_question = {
    .name = "reorder",
    .options = OPTIONS(OWN("method", "ORDERING", "the ordering to find", take_word,
                           offsetof(struct reorder_settings, method), .words = reorder_method_names,
                           .needed = "a method", .example = "rcm")),
    .settings_bytes = sizeof(struct reorder_settings),
    .check = check,
    .answer = answer,
};
