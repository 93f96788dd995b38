#include "profiler/questions/explain.h"

#include "profiler/core/features/features.h"
#include "profiler/json/advice.h"

#include <stdlib.h>

static bool check(const struct inquiry *inquiry, struct error *error)
{
    return !inquiry->common->kernel || variant_parse(inquiry->common->kernel, &(struct variant){0}, error);
}

static bool answer(struct inquiry *inquiry, struct error *error)
{
    const struct explain_settings *settings = inquiry->settings;
    if (!inquiry_describe(inquiry, FEATURES_THOROUGH, error))
        return false;
    struct advice advice;
    json_t *advised =
        twin_is_real(inquiry->twin) ? inquiry->consult(inquiry, ALTERNATIVES_MAX, &advice) : NULL;
    struct speed_inquiry speed = {.a = inquiry->a,
                                  .request = &inquiry->request,
                                  .twin = inquiry->twin,
                                  .advice = advised ? &advice : NULL,
                                  .kernel = inquiry->common->kernel,
                                  .may_measure = inquiry->may_measure && !settings->estimate};
    json_decref(advised);
    struct explanation *explanation = explain_matrix(&speed, error);
    bool ok = explanation && inquiry->present(inquiry, explanation_to_json(explanation), explanation, error);
    free(explanation);
    return ok;
}

const struct question explain_question = {
    .name = "explain",
    .options = OPTIONS(&calls_option, &threads_option,
                       OWN("kernel", "NAME", "explain this one; parts of the name may be left out", take_text,
                           COMMON_FIELD(kernel), .example = "csr/plain"),
                       OWN("estimate", NULL, "time nothing, as for another machine", take_flag,
                           offsetof(struct explain_settings, estimate), .audience = FOR_COMMAND)),
    .settings_bytes = sizeof(struct explain_settings),
    .twin_use = TWIN_ALWAYS,
    .consults = true,
    .check = check,
    .answer = answer,
};
