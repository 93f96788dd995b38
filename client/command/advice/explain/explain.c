/* spmv explain. */
#include "profiler/questions/explain.h"
#include "client/command/advice/ask.h"
#include "client/command/advice/explain/print.h"
#include "client/command/cli/output.h"
#include "client/command/machine/choice.h"

static bool show(const struct asking *asking, json_t *json, const void *findings, struct error *error)
{
    const struct explanation *explanation = findings;
    if (explanation->busy)
        say("warning: other work was running on this node, so the timings mean little");
    if (asking->invocation->format == OUTPUT_JSON)
        return json_object_set_new(json, "warnings", json_array()) == 0 || fail_for_memory(error);
    asking_print_subject(asking);
    explanation_print(explanation);
    return true;
}

static bool run_explain(const struct invocation *invocation, struct error *error)
{
    return ask(invocation, &explain_question, show, error);
}

const struct subcommand explain_subcommand = {
    .name = "explain",
    ONE_MATRIX_FILE,
    .questions = {&explain_question},
    .options = OPTIONS(&json_option, &quiet_option),
    .settings_bytes = sizeof(struct explain_settings),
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
