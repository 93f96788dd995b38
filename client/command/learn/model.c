/* spmv model */
#include "client/command/learn/model.h"
#include "client/command/cli/answer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const json_t *selectors_of(const json_t *summary)
{
    return json_object_get(json_object_get(summary, "validation"), "selectors");
}

static const json_t *served_row(const json_t *summary)
{
    const json_t *rows = selectors_of(summary);
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (json_equal(json_object_get(json_array_get(rows, i), "name"), json_object_get(summary, "served")))
            return json_array_get(rows, i);
    return NULL;
}

#define FIGURE_COLUMNS                                                                                       \
    {"Loss", true}, {"Error", true},                                                                         \
    {                                                                                                        \
        "Coverage", true                                                                                     \
    }

static void fill_figures(const json_t *row, struct phrase cells[3])
{
    cells[0] = member_percent(row, "average_loss", 1);
    cells[1] = member_percent(row, "speedup_error", 1);
    cells[2] = member_percent(row, "coverage", 1);
}

static void fill_selector(const void *summary, int index, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const json_t *row = json_array_get(selectors_of(summary), index);
    cells[0] = phrase("%c %s", row == served_row(summary) ? '*' : ' ', member_text(row, "name").text);
    fill_figures(row, cells + 1);
    cells[4] = member_percent(row, "accuracy", 1);
}

void print_not_fitted(const json_t *validation)
{
    const json_t *left_out = json_object_get(validation, "left_out");
    for (size_t i = 0; i < json_array_size(left_out); i++)
        print_fact("Not fitted", "%s: %s", member_text(json_array_get(left_out, i), "name").text,
                   member_text(json_array_get(left_out, i), "reason").text);
}

void model_print(const json_t *model, bool served)
{
    static const struct table_column columns[] = {
        {"  Selector", false}, FIGURE_COLUMNS, {"Accuracy", true}, {NULL, false}};
    const json_t *summary = json_object_get(model, "summary");
    print_fact("Model", "%" PRId64 ", %s", member_integer(model, "version"),
               served ? "served" : "kept but not served");
    print_fact("Fitted to", "%s samples of %s families", member_count(summary, "samples").text,
               member_count(summary, "families").text);
    putchar('\n');
    table_print(columns, (int)json_array_size(selectors_of(summary)), fill_selector, summary);
    print_not_fitted(json_object_get(summary, "validation"));
    putchar('\n');
    print_paragraph(stdout, member_text(summary, "verdict").text);
}

static void fill_version(const void *models, int index, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const json_t *model = json_array_get(models, index), *summary = json_object_get(model, "summary");
    cells[0] =
        phrase("%s%" PRId64, member_holds(model, "current") ? "* " : "", member_integer(model, "version"));
    cells[1] = spell_date(member_integer(model, "created_at"));
    cells[2] = member_text(summary, "served");
    cells[3] = member_count(summary, "samples");
    fill_figures(served_row(summary), cells + 4);
    cells[7] = phrase("%s", member_holds(summary, "improves") ? "better" : "no better");
}

static void print_current(const json_t *answer)
{
    if (member_integer(answer, "current"))
        printf("Model %" PRId64 " is served.\n", member_integer(answer, "current"));
    else
        puts("No model is served, so advice comes from the cost model. 'spmv train' makes one.");
}

static void print_list(const json_t *answer)
{
    static const struct table_column columns[] = {{"Version", true}, {"Fitted", false}, {"Selector", false},
                                                  {"Samples", true}, FIGURE_COLUMNS,    {"Verdict", false},
                                                  {NULL, false}};
    const json_t *models = json_object_get(answer, "models");
    if (json_array_size(models) > 0) {
        table_print(columns, (int)json_array_size(models), fill_version, models);
        putchar('\n');
    }
    print_current(answer);
}

static void print_one(const json_t *model)
{
    model_print(model, member_holds(model, "current"));
}

static void print_stored(const json_t *model)
{
    if (json_dumpf(model, stdout, JSON_COMPACT) == 0) /* main reports a write error */
        putchar('\n');
}

/* `version` is NULL if none was given. */
static json_t *roll_back(const char *version, struct error *error)
{
    json_int_t wanted = version ? strtoll(version, NULL, 10) : 0;
    if (!version) {
        json_t *current = remote_request("GET", "/v1/models/current", NULL, error);
        if (!current)
            return NULL;
        wanted = member_integer(current, "incumbent");
        json_decref(current);
    }
    return remote_request("PATCH", "/v1/models",
                          json_pack("{s:o}", "current", wanted ? json_integer(wanted) : json_null()), error);
}

static const struct action {
    struct action_usage usage;
    const char *word;   /* that may stand for a version */
    const char *target; /* to GET, with %s for the version; NULL for a rollback */
    void (*print)(const json_t *answer);
} actions[] = {
    {{"list", "", "every version, with its validation (the default)"}, NULL, "/v1/models", print_list},
    {{"show", "[VERSION]", "how each selector of one version validated"},
     "current",
     "/v1/models/%s",
     print_one},
    {{"rollback", "[VERSION]", "serve that, or 'none' (default: the one before)"},
     "none",
     NULL,
     print_current},
    {{"export", "[VERSION]", "print it as stored, for 'spmv train --from'"},
     "current",
     "/v1/models/%s/export",
     print_stored},
};

static bool check_model(const struct invocation *invocation, struct error *error)
{
    const struct action *action = invocation->action;
    if (invocation->operand_count < 2)
        return true;
    const char *version = invocation->operands[1];
    if (!action->word)
        return FAIL(error, ERROR_INVALID, "unexpected argument '%s'", version);
    bool is_number = is_record_id(version) && strtoll(version, NULL, 10) > 0;
    return is_number || strcmp(version, action->word) == 0 ||
           FAIL(error, ERROR_INVALID, "a version is a number from 1, or '%s', not '%s'", action->word,
                version);
}

static bool run_model(const struct invocation *invocation, struct error *error)
{
    const struct action *action = invocation->action;
    const char *version = invocation->operand_count > 1 ? invocation->operands[1] : NULL;
    struct invocation shown = *invocation;
    if (action->print == print_stored)
        shown.format = OUTPUT_TABLE; /* it is JSON already, and stays as compact */
    json_t *answer =
        action->target
            ? remote_request("GET", phrase(action->target, version ? version : "current").text, NULL, error)
            : roll_back(version, error);
    return answer_show(&shown, answer, action->print, error);
}

const struct subcommand model_subcommand = {
    .name = "model",
    .operands = "[ACTION [VERSION]]",
    .most_operands = 2,
    .options = OPTIONS(&json_option),
    .check = check_model,
    .run = run_model,
    .summary = "list, roll back or export the daemon's models",
    .description =
        "Each training leaves a numbered model, validated on matrices that it had not seen. Loss is the "
        "average share of speed lost against the best kernel, Error the median error of the predicted "
        "speedup, and Coverage how often the 80% interval held. Only administrators roll back.",
    .actions = ACTIONS(actions),
    .example = "spmv model export > node1.json",
};
