#include "profiler/questions/describe.h"

#include "profiler/json/request.h"
#include "profiler/matrices/image/density.h"
#include "profiler/matrices/reorder/reorder.h"

#include <math.h>

enum { PATTERN_CELLS_MAX = 512 };

static json_t *picture_to_json(const struct csr *a, const struct reordering *reordering, int cells,
                               struct error *error)
{
    struct density density;
    if (!density_compute(&density, a, reordering->order, reordering->new_col, cells, 1, error))
        return NULL;
    json_t *counts = json_array();
    for (int64_t cell = 0; cell < (int64_t)density.width * density.height; cell++)
        counts = with_element(counts, json_integer(density.counts[cell]));
    density_free(&density);
    return json_pack("{s:i, s:i, s:I, s:o}", "width", density.width, "height", density.height, "cell_side",
                     (json_int_t)density.cell_side, "counts", counts);
}

static json_t *pattern_to_json(const struct csr *a, const char *name, int cells, struct error *error)
{
    int method = a->rows == a->cols ? REORDER_RCM : REORDER_GRAY;
    void *homes[OPTION_HOMES] = {&method};
    if (name && !option_take(OWN("method", .take = take_word, .words = reorder_method_names), FOR_API, name,
                             homes, error))
        return NULL;
    struct reordering reordering;
    struct reorder_effect effect;
    json_t *json = NULL;
    if (reorder_compute(&reordering, method, a, 1, error) &&
        reorder_measure(&reordering, a, 1, &effect, error)) {
        json = with_member(json_object(), "reordering", reorder_to_json(&reordering, a, &effect, false));
        json = with_member(json, "before", picture_to_json(a, &(struct reordering){0}, cells, error));
        json = with_member(json, "after", picture_to_json(a, &reordering, cells, error));
    }
    reorder_free(&reordering);
    return json;
}

static bool answer(struct inquiry *inquiry, struct error *error)
{
    const struct describe_settings *settings = inquiry->settings;
    const struct request *request = &inquiry->request;
    if (!inquiry_describe(inquiry, settings->all ? FEATURES_EXACT : FEATURES_THOROUGH, error))
        return false;
    if (settings->all && isnan(request->traits.statistics.density))
        return fail_for_memory(error);
    json_t *pattern = NULL;
    if (settings->cells && !(pattern = pattern_to_json(inquiry->a, settings->method, settings->cells, error)))
        return false;
    json_t *json =
        with_transposition(description_to_json(&request->traits, request->fingerprint), inquiry->common);
    return inquiry->present(inquiry, pattern ? with_member(json, "pattern", pattern) : json, request, error);
}

#define FIELD(name) offsetof(struct describe_settings, name)

const struct question describe_question = {
    .name = "describe",
    .options =
        OPTIONS(OWN("all", NULL, "list the papers' features too, and sample nothing", take_flag, FIELD(all)),
                &transpose_option, &conjugate_transpose_option,
                OWN("cells", "N",
                    "the most cells along the longer side of a picture of the file's matrix; 0 for none",
                    take_int, FIELD(cells), .most = PATTERN_CELLS_MAX, .audience = FOR_API),
                OWN("method", "ORDERING",
                    "of the second picture; by default rcm, or gray if the matrix is not square", take_text,
                    FIELD(method), .audience = FOR_API)),
    .settings_bytes = sizeof(struct describe_settings),
    .answer = answer,
};
