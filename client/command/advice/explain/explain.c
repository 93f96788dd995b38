/* spmv explain. */
#include "client/command/advice/consult.h"
#include "client/command/advice/explain/print.h"
#include "client/command/cli/output.h"
#include "client/command/machine/choice.h"
#include "client/command/matrix/subject.h"
#include "profiler/json/advice.h"
#include "profiler/json/fields.h"
#include "profiler/machine/twin/sheet.h"

#include <stdlib.h>

struct settings {
    struct machine_choice machine;
    bool estimate;
};

static bool explain(const struct invocation *invocation, const struct subject *subject,
                    const struct twin *twin, struct error *error)
{
    const struct settings *settings = invocation->settings;
    struct request request = subject->request;
    if (!twin->local)
        request.max_extra_bytes = 0;
    twin_adapt_request(twin, invocation->threads, &request);
    struct speed_inquiry inquiry = {.a = &subject->matrix.csr,
                                    .request = &request,
                                    .twin = twin,
                                    .kernel = invocation->kernel,
                                    .may_measure = !settings->estimate};
    struct consultation consultation;
    if (twin_is_real(twin)) {
        consult_about(&consultation, invocation,
                      &(struct inquiry){.request = &request,
                                        .alternatives = ALTERNATIVES_MAX,
                                        .twin = twin->origin == TWIN_HOST ? NULL : twin,
                                        .choice = &settings->machine});
        json_decref(consultation.answer);
        inquiry.advice = &consultation.advice;
    }
    struct explanation *explanation = explain_matrix(&inquiry, error);
    if (!explanation)
        return false;
    if (explanation->busy)
        say("warning: other work was running on this node, so the timings mean little");
    bool printed = true;
    if (invocation->format == OUTPUT_JSON) {
        printed = print_json(with_member(explanation_to_json(explanation), "warnings", json_array()), error);
    } else {
        subject_print(subject);
        explanation_print(explanation);
    }
    free(explanation);
    return printed;
}

static bool run_explain(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    struct twin twin = {0};
    struct subject subject = {0};
    /* The threads of a what-if are not for this process to start. */
    struct invocation here = *invocation;
    bool explained = machine_choose(&settings->machine, invocation->threads, &twin, error);
    if (server_url())
        twin_detach(&twin);
    if (twin.origin != TWIN_HOST)
        here.threads = 0;
    explained = explained && read_matrix_file(&subject.matrix, invocation->operands[0], &here, error) &&
                subject_describe(&subject, &here, error) && explain(invocation, &subject, &twin, error);
    matrix_free(&subject.matrix);
    twin_free(&twin);
    return explained;
}

const struct subcommand explain_subcommand = {
    .name = "explain",
    ONE_MATRIX_FILE,
    .options = OPTIONS(&calls_option, &threads_option, &kernel_option,
                       MACHINE_OPTIONS(offsetof(struct settings, machine)),
                       OWN("estimate", NULL, "time nothing, as for another machine", take_flag,
                           offsetof(struct settings, estimate)),
                       &json_option, &quiet_option),
    .settings_bytes = sizeof(struct settings),
    .run = run_explain,
    .summary = "say what limits the multiply, and what to do about it",
    .description =
        "Times csr/plain with one bottleneck taken away at a time, names the one that matters most, "
        "and compares a few kernels. It places csr/plain, or the one that --kernel names, on two "
        "rooflines, reads its counters and energy, and simulates its use of the caches. For another machine, "
        "a changed one, or more threads than there are CPUs, times come from the cost model.",
    .more_help = machine_choice_help,
    .example = "spmv explain A.mtx --set memory_bandwidth=2x",
};
