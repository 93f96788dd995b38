/* spmv dashboard */
#include "client/command/admin/token.h"
#include "client/command/cli/browser.h"
#include "profiler/text/units.h"

#include <inttypes.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

struct dashboard_settings {
    int64_t lifetime_seconds;
    bool print;
};

/* Where the dashboard is. */
struct site {
    struct phrase base;   /* as in http://127.0.0.1:7768 */
    struct phrase tunnel; /* the ssh command; empty if other hosts reach it as it is */
};

/* These texts go into a page and onto a line for a shell. */
static bool is_plain(const char *text)
{
    return *text && *text != '-' &&
           !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:/[]")];
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static struct phrase spell_tunnel(const char *address, const char *port, const char *host)
{
    const struct passwd *entry = getpwuid(geteuid());
    const char *user = entry && is_plain(entry->pw_name) ? entry->pw_name : "";
    const char *quote = *address == '[' ? "'" : "";
    return phrase("ssh -N -L %s%s:%s%s %s%s%s", quote, port, address, quote, user, *user ? "@" : "", host);
}

static bool locate(const json_t *health, struct site *site, struct error *error)
{
    struct phrase url = member_text(health, "url"), host = member_text(health, "machine");
    if (!*url.text)
        return FAIL(error, ERROR_NOT_APPLICABLE,
                    "the daemon serves no TCP, which a browser needs; restart it with '--listen auto', or "
                    "'listen = auto' in its configuration file");
    const char *slashes = strstr(url.text, "://");
    if (!slashes || !is_plain(url.text) || !strchr(slashes + 1, ':'))
        return FAIL(error, ERROR_SYSTEM, "the daemon's address, %s, is not a URL", url.text);
    const char *address = slashes + strlen("://"), *port = strrchr(address, ':') + 1;
    if (!is_plain(host.text))
        host = phrase("localhost");
    *site = (struct site){.base = url};
    if (starts_with(address, "127.") || starts_with(address, "[::1]:"))
        site->tunnel = spell_tunnel(address, port, host.text);
    else if (starts_with(address, "0.0.0.0:") || starts_with(address, "[::]:"))
        site->base = phrase("%.*s://%s:%s", (int)(slashes - url.text), url.text, host.text, port);
    return true;
}

static void present(const struct invocation *invocation, const struct site *site, const char *url,
                    const json_t *token)
{
    const struct dashboard_settings *settings = invocation->settings;
    int64_t lifetime_seconds = member_integer(token, "expires_at") - member_integer(token, "created_at");
    puts(url);
    fflush(stdout);
    say("whoever has that address acts as you for %s, or until 'spmv token revoke %" PRId64 "'",
        units_spell(lifetime_seconds, UNITS_SECONDS).text, member_integer(token, "id"));
    struct error cause;
    if (!settings->print && browser_is_at_hand()) {
        if (browser_open(url, &cause)) {
            say("opening it in your browser");
            return;
        }
        say("warning: %s", cause.message);
    }
    if (*site->tunnel.text)
        say("from another computer, first run there: %s", site->tunnel.text);
}

static bool run_dashboard(const struct invocation *invocation, struct error *error)
{
    const struct dashboard_settings *settings = invocation->settings;
    struct site site;
    json_t *health = remote_request("GET", "/v1/health", NULL, error);
    bool located = health && locate(health, &site, error);
    json_decref(health);
    json_auto_t *token = located ? token_create("dashboard", settings->lifetime_seconds, false, error) : NULL;
    if (!token)
        return false;

    /* A browser never sends what follows #, so the token reaches no log and no Referer. */
    struct phrase url = phrase("%s/#token=%s", site.base.text, member_text(token, "token").text);
    bool ok = is_plain(member_text(token, "token").text) ||
              FAIL(error, ERROR_SYSTEM, "the daemon's answer holds no token");
    if (ok && invocation->format == OUTPUT_JSON)
        ok = print_json(json_pack("{s:s, s:s?, s:O}", "url", url.text, "ssh",
                                  *site.tunnel.text ? site.tunnel.text : NULL, "token", token),
                        error);
    else if (ok)
        present(invocation, &site, url.text, token);
    return ok;
}

const struct subcommand dashboard_subcommand = {
    .name = "dashboard",
    .options = OPTIONS(OWN("print", NULL, "only print the address, even where there is a display", take_flag,
                           offsetof(struct dashboard_settings, print)),
                       OWN("expires", "DURATION", "how long the address works", take_lifetime,
                           offsetof(struct dashboard_settings, lifetime_seconds), .preset = "12h"),
                       &json_option),
    .settings_bytes = sizeof(struct dashboard_settings),
    .run = run_dashboard,
    .summary = "print or open the dashboard's address, signed in",
    .description = "Gets a token that expires from the daemon, and prints the dashboard's address with it. "
                   "Where there is a display, it opens that in a browser. Elsewhere it gives the ssh command "
                   "that makes the address work on your own computer.",
    .example = "spmv dashboard --print --expires 1h",
};
