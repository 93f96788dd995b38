#include "client/command/advice/consult.h"

#include "client/command/transport/remote.h"
#include "profiler/json/advice.h"
#include "profiler/json/fields.h"
#include "profiler/json/request.h"

#include <inttypes.h>

/* The daemon may have that machine's model to load first. */
#define OTHER_MACHINE_TIMEOUT_SECONDS 60.0

static struct target target_of(const struct invocation *invocation, const struct inquiry *inquiry)
{
    struct target target = {"/v1/recommend"};
    target_add(&target, "alternatives", phrase("%d", inquiry->alternatives).text);
    if (inquiry->twin) {
        target_add(&target, "machine", inquiry->choice->name ? inquiry->choice->name : TWIN_HOST_NAME);
        target_add(&target, "set", inquiry->choice->changes);
        target_add(&target, "threads", phrase("%d", invocation->threads).text);
    }
    target_add(&target, "name", inquiry->matrix_name);
    return target;
}

static bool ask_daemon(struct consultation *consultation, const struct invocation *invocation,
                       const struct inquiry *inquiry, struct error *error)
{
    json_t *body = request_to_json(inquiry->request);
    if (!body)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory");
    json_t *answer =
        remote_ask(target_of(invocation, inquiry).text, body,
                   inquiry->twin ? OTHER_MACHINE_TIMEOUT_SECONDS : COMMAND_TIMEOUT_SECONDS, error);
    if (!answer || !advice_from_json(answer, inquiry->request, &consultation->advice, error)) {
        json_decref(answer);
        return false;
    }
    consultation->answer = answer;
    return true;
}

static json_t *rank_here(const struct inquiry *inquiry, struct advice *advice)
{
    if (inquiry->twin)
        return twin_advise(inquiry->twin, inquiry->request, inquiry->alternatives, false, advice);
    struct machine machine;
    machine_assume(&machine);
    advice_rank(inquiry->request, &machine, NULL, NULL, 0, advice);
    return with_member(
        advice_to_json(inquiry->request, advice, ASSUMED_MACHINE_NAME, inquiry->alternatives, false), "model",
        json_null());
}

void consult_about(struct consultation *consultation, const struct invocation *invocation,
                   const struct inquiry *inquiry)
{
    struct error error;
    bool from_file = inquiry->twin && machine_is_file(inquiry->choice->name);
    bool has_socket = remote_find() && !from_file;
    consultation->used_daemon = has_socket && ask_daemon(consultation, invocation, inquiry, &error);
    if (!consultation->used_daemon)
        consultation->answer =
            with_member(rank_here(inquiry, &consultation->advice), "warnings", json_array());
    consultation->answer =
        with_member(consultation->answer, "used_daemon", json_boolean(consultation->used_daemon));

    if (has_socket && !consultation->used_daemon)
        remote_do_without(&error);
    if (invocation->quiet)
        return;
    int64_t model = member_integer(consultation->answer, "model");
    if (model)
        say("advice from the daemon at %s, with model %" PRId64, remote_address(), model);
    else if (consultation->used_daemon)
        say("advice from the daemon at %s", remote_address());
    else
        say("%sadvice from the built-in cost model", from_file ? "" : "no daemon; ");
}
