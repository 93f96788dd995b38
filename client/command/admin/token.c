/* spmv token */
#include "client/command/admin/token.h"

#include "client/command/cli/answer.h"
#include "profiler/json/fields.h"
#include "profiler/text/units.h"

#include <inttypes.h>

struct token_settings {
    const char *label;
    int64_t lifetime_seconds;
    bool unprivileged, all;
};

bool take_lifetime(const struct option_spec *option, const char *argument, void *field, struct error *error)
{
    (void)option;
    return units_parse(argument, UNITS_SECONDS, 1, INT64_C(3650) * 86400, field, error);
}

json_t *token_create(const char *label, int64_t lifetime_seconds, bool unprivileged, struct error *error)
{
    json_t *body = json_pack("{s:o, s:o, s:b}", "label", text_to_json(label), "lifetime_seconds",
                             lifetime_seconds ? json_integer(lifetime_seconds) : json_null(), "administrator",
                             !unprivileged);
    return remote_request("POST", "/v1/tokens", body, error);
}

static struct phrase spell_time(const json_t *token, const char *member)
{
    int64_t time = member_integer(token, member);
    return time ? spell_date(time) : phrase("never");
}

static json_t *create(const struct invocation *invocation, struct error *error)
{
    const struct token_settings *settings = invocation->settings;
    return token_create(settings->label ? settings->label : "", settings->lifetime_seconds,
                        settings->unprivileged, error);
}

static void print_created(const json_t *token)
{
    puts(member_text(token, "token").text);
    say("token %" PRId64 " acts as you%s, and %s; it will not be shown again", member_integer(token, "id"),
        member_holds(token, "administrator") ? ", an administrator" : "",
        member_integer(token, "expires_at")
            ? phrase("expires on %s", spell_time(token, "expires_at").text).text
            : "never expires");
}

static json_t *list(const struct invocation *invocation, struct error *error)
{
    const struct token_settings *settings = invocation->settings;
    return remote_request("GET", settings->all ? "/v1/tokens?all" : "/v1/tokens", NULL, error);
}

static void fill_token(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const json_t *token = json_array_get(context, (size_t)row);
    cells[0] = phrase("%" PRId64, member_integer(token, "id"));
    cells[1] = member_text(token, "name");
    if (!*cells[1].text)
        cells[1] = phrase("%" PRId64, member_integer(token, "user"));
    cells[2] = phrase("%s", member_holds(token, "administrator") ? "administrator" : "user");
    cells[3] = spell_time(token, "created_at");
    cells[4] = spell_time(token, "expires_at");
    cells[5] = member_text(token, "label");
}

static void print_list(const json_t *answer)
{
    static const struct table_column columns[] = {{"Id", true},       {"User", false},    {"Rights", false},
                                                  {"Created", false}, {"Expires", false}, {"Label", false},
                                                  {NULL, false}};
    const json_t *tokens = json_object_get(answer, "tokens");
    if (json_array_size(tokens) == 0)
        puts("There are no tokens; 'spmv token create' makes one.");
    else
        table_print(columns, (int)json_array_size(tokens), fill_token, tokens);
}

static json_t *revoke_one(const struct invocation *invocation, struct error *error)
{
    return remote_request("DELETE", phrase("/v1/tokens/%s", invocation->operands[1]).text, NULL, error);
}

static void print_revoked(const json_t *token)
{
    printf("Token %" PRId64 " is revoked.\n", member_integer(token, "id"));
}

enum { LIST, CREATE, REVOKE };

static const struct token_action {
    struct action_usage usage;
    json_t *(*request)(const struct invocation *invocation, struct error *error);
    void (*print)(const json_t *answer);
} actions[] = {
    [LIST] = {{"list", "", "your tokens (the default)"}, list, print_list},
    [CREATE] = {{"create", "", "make one, and print it"}, create, print_created},
    [REVOKE] = {{"revoke", "ID", "end one at once"}, revoke_one, print_revoked},
};

static bool check_token(const struct invocation *invocation, struct error *error)
{
    const struct token_settings *settings = invocation->settings;
    const struct token_action *action = invocation->action;
    const char *id = invocation->operand_count > 1 ? invocation->operands[1] : "";
    if (action != &actions[CREATE] &&
        (settings->label || settings->lifetime_seconds || settings->unprivileged))
        return FAIL(error, ERROR_INVALID, "--label, --expires and --unprivileged go with create");
    if (action != &actions[LIST] && settings->all)
        return FAIL(error, ERROR_INVALID, "--all goes with list");
    if (action != &actions[REVOKE])
        return !*id || FAIL(error, ERROR_INVALID, "unexpected argument '%s'", id);
    return is_record_id(id) ||
           FAIL(error, ERROR_INVALID, "revoke needs a token's id, which 'spmv token list' shows");
}

static bool run_token(const struct invocation *invocation, struct error *error)
{
    const struct token_action *action = invocation->action;
    return answer_show(invocation, action->request(invocation, error), action->print, error);
}

#define AT(member) offsetof(struct token_settings, member)

const struct subcommand token_subcommand = {
    .name = "token",
    .operands = "[ACTION [ID]]",
    .most_operands = 2,
    .options = OPTIONS(
        OWN("label", "TEXT", "what a new token is for", take_text, AT(label)),
        OWN("expires", "DURATION", "its lifetime, such as 12h or 30d (default: for ever)", take_lifetime,
            AT(lifetime_seconds)),
        OWN("unprivileged", NULL, "keep an administrator's rights from it", take_flag, AT(unprivileged)),
        OWN("all", NULL, "list the tokens of all users, as an administrator", take_flag, AT(all)),
        &json_option),
    .settings_bytes = sizeof(struct token_settings),
    .check = check_token,
    .run = run_token,
    .summary = "create, list or revoke tokens for TCP",
    .description =
        "Over TCP the daemon cannot tell who calls. A request with the header 'Authorization: Bearer "
        "TOKEN' acts as the user who created the token. create prints it once, alone on standard "
        "output; the daemon keeps only a digest. Administrators may revoke anyone's.",
    .actions = ACTIONS(actions),
    .example = "spmv token create --label prometheus --expires 365d --unprivileged",
};
