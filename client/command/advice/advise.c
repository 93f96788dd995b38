/* spmv advise */
#include "client/command/advice/advise_ranks.h"
#include "client/command/advice/consult.h"
#include "client/command/advice/ranking.h"
#include "client/command/cli/shell.h"
#include "client/command/cli/table.h"
#include "client/command/machine/print.h"
#include "client/command/matrix/subject.h"
#include "client/command/transport/remote.h"
#include "profiler/json/advice.h"
#include "profiler/machine/twin/sheet.h"

#include <inttypes.h>
#include <string.h>

static void print_environment(const struct invocation *invocation, const struct request *request,
                              const struct consultation *consultation)
{
    const struct choice *best = &consultation->advice.choices[0];
    char reason[REASON_BYTES];
    advice_reason(request, best, reason);
    bool pays = best->break_even_calls != NEVER_BREAKS_EVEN;
    struct phrase break_even = phrase("%" PRId64, best->break_even_calls);

    export_variable("MATRIX", invocation->operands[0]);
    export_variable("KERNEL", spell_kernel(&best->variant).text);
    export_variable("FORMAT", variant_format(&best->variant));
    export_variable("REORDERING", variant_reordering(&best->variant));
    export_variable("THREADS", phrase("%d", best->threads).text);
    export_variable("PREDICTED_SPEEDUP", phrase("%.3f", best->predicted_speedup).text);
    export_variable("PREDICTED_SECONDS", phrase("%.3e", best->predicted_seconds).text);
    export_variable("SETUP_SECONDS", phrase("%.3e", best->setup_seconds).text);
    export_variable("EXTRA_BYTES", phrase("%" PRId64, best->extra_bytes).text);
    export_variable("BREAK_EVEN_CALLS", pays ? break_even.text : "");
    export_variable("SOURCE", source_names[best->source]);
    export_variable("REASON", reason);
    export_variable("USED_DAEMON", consultation->used_daemon ? "1" : "0");
}

static void print_recommendation(const struct request *request, const struct advice *advice)
{
    const struct choice *best = &advice->choices[0];
    print_fact("Advice for", "%s call%s on up to %d thread%s", spell_count(request->calls).text,
               plural(request->calls), request->share.threads, plural(request->share.threads));
    putchar('\n');
    print_fact("Kernel", "%s", spell_kernel(&best->variant).text);
    print_fact("Format", "%s", variant_format(&best->variant));
    print_fact("Reordering", "%s", variant_reordering(&best->variant));
    print_fact("Threads", "%d", best->threads);
    struct variant baseline = request_baseline(request);
    print_fact("Speedup", "%s over %s (%s; %.2f to %.2f)", spell_speedup(best->predicted_speedup).text,
               spell_kernel(&baseline).text, source_names[best->source], best->speedup_interval[0],
               best->speedup_interval[1]);
    print_fact("One multiply", "%s, against %s", spell_seconds(best->predicted_seconds).text,
               spell_seconds(advice->baseline_seconds).text);
    print_fact("Set-up", "%s, and %s of extra memory", spell_seconds(best->setup_seconds).text,
               spell_bytes(best->extra_bytes).text);
    if (best->break_even_calls == NEVER_BREAKS_EVEN)
        print_fact("Pays off", "never");
    else if (best->break_even_calls == 0)
        print_fact("Pays off", "at once");
    else
        print_fact("Pays off", "after %s call%s", spell_count(best->break_even_calls).text,
                   plural(best->break_even_calls));

    char reason[REASON_BYTES];
    advice_reason(request, best, reason);
    putchar('\n');
    print_paragraph(stdout, reason);
}

static void fill_alternative(const void *advice, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct choice *choice = &((const struct advice *)advice)->choices[row + 1];
    cells[0] = spell_kernel(&choice->variant);
    cells[1] = spell_count(choice->threads);
    cells[2] = spell_speedup(choice->predicted_speedup);
    cells[3] = spell_seconds(choice->predicted_seconds);
    cells[4] = spell_seconds(choice->setup_seconds);
    cells[5] = spell_bytes(choice->extra_bytes);
    cells[6] = choice->break_even_calls == NEVER_BREAKS_EVEN ? phrase("never")
                                                             : spell_count(choice->break_even_calls);
    cells[7] = phrase("%s", source_names[choice->source]);
}

static void print_alternatives(const struct advice *advice)
{
    static const struct table_column columns[] = {
        {"Alternative", false}, {"Threads", true},    {"Speedup", true}, {"Multiply", true}, {"Set-up", true},
        {"Memory", true},       {"Break-even", true}, {"Source", false}, {NULL, false}};
    int count = advice->count - 1 < ALTERNATIVES_DEFAULT ? advice->count - 1 : ALTERNATIVES_DEFAULT;
    if (count == 0)
        return;
    putchar('\n');
    table_print(columns, count, fill_alternative, advice);
}

/* What the program could gain by changing its own data. */
static void print_suggestions(const struct advice *advice)
{
    if (advice->has_adoption) {
        putchar('\n');
        print_paragraph(
            stdout,
            phrase("A program that renumbers its unknowns in the %s ordering, so that x and y "
                   "are not permuted on each call, would reach %.2fx. spmv_permutation() gives the ordering.",
                   variant_reordering(&advice->adoption.variant), advice->adoption.adopted_speedup)
                .text);
    }
    if (advice->triangle_speedup > 0) {
        putchar('\n');
        print_paragraph(stdout, phrase("The matrix is symmetric only to rounding. With one triangle mirrored "
                                       "onto the other, it could be stored once and would reach %.2fx.",
                                       advice->triangle_speedup)
                                    .text);
    }
}

static void print_assumptions(const struct invocation *invocation, const json_t *answer)
{
    const json_t *assumptions = json_object_get(answer, "assumptions");
    if (assumptions && invocation->format == OUTPUT_ENV)
        say("warning: the advice is for %s, not for this host as it is", member_text(answer, "machine").text);
    else if (assumptions)
        print_remarks("Assumed", assumptions);
}

static bool answer(const struct invocation *invocation, const struct subject *subject,
                   const struct twin *twin, struct error *error)
{
    struct request request = subject->request;
    const char *path = invocation->operands[0];
    struct inquiry inquiry = {.request = &request,
                              .alternatives = ALTERNATIVES_DEFAULT,
                              .matrix_name = strcmp(path, "-") == 0 ? NULL : basename(path)};
    if (twin->origin != TWIN_HOST) {
        inquiry.twin = twin;
        inquiry.choice = invocation->settings;
        twin_adapt_request(twin, invocation->threads, &request);
        if (!twin->local)
            request.max_extra_bytes = twin->machine.levels[twin->machine.level_count - 1].size_bytes / 2 + 1;
    }
    struct consultation consultation;
    consult_about(&consultation, invocation, &inquiry);
    if (invocation->format == OUTPUT_JSON)
        return print_json(consultation.answer, error);

    if (invocation->format == OUTPUT_ENV) {
        print_environment(invocation, &request, &consultation);
    } else {
        subject_print(subject);
        if (inquiry.twin)
            print_fact("Machine", "%s", member_text(consultation.answer, "machine").text);
        print_recommendation(&request, &consultation.advice);
        print_alternatives(&consultation.advice);
        print_suggestions(&consultation.advice);
    }
    print_assumptions(invocation, consultation.answer);
    json_decref(consultation.answer);
    return true;
}

static bool check_advise(const struct invocation *invocation, struct error *error)
{
    const struct advise_settings *settings = invocation->settings;
    if (ranking_is_chosen(&settings->choice) && *settings->choice.changes)
        return FAIL(error, ERROR_INVALID, "--set changes one machine, so it does not go with --machine all");
    return advise_ranks_check(invocation, error);
}

/* The machine comes first, so that a mistake in it is found before a large matrix is read. */
static bool run_advise(const struct invocation *invocation, struct error *error)
{
    const struct advise_settings *settings = invocation->settings;
    const struct machine_choice *choice = &settings->choice;
    if (settings->counts.count > 0)
        return advise_ranks(invocation, error);
    if (ranking_is_chosen(choice))
        return ranking_run(invocation, error);
    struct twin twin = {.origin = TWIN_HOST};
    machine_assume(&twin.machine);
    bool plain =
        !server_url() && !choice->name && !*choice->changes && invocation->threads <= twin.machine.cpus;
    struct subject subject = {0};
    bool chosen = plain || machine_choose(choice, invocation->threads, &twin, error);
    if (server_url())
        twin_detach(&twin); /* the server's host does not have this process's CPUs */
    bool advised = chosen && read_matrix_file(&subject.matrix, invocation->operands[0], invocation, error) &&
                   subject_describe(&subject, invocation, error) &&
                   answer(invocation, &subject, &twin, error);
    matrix_free(&subject.matrix);
    twin_free(&twin);
    return advised;
}

static const struct command_option format_option = {"format",
                                                    "FORMAT",
                                                    "table (the default), json, or env for a shell to eval",
                                                    take_word,
                                                    SHARED_FIELD(format),
                                                    .words =
                                                        (const char *const[]){"table", "json", "env", NULL}};

const struct subcommand advise_subcommand = {
    .name = "advise",
    ONE_MATRIX_FILE,
    .options = OPTIONS(&calls_option, &threads_option, &reproducible_option, MACHINE_OPTIONS(0),
                       RANKS_OPTIONS, &format_option, &json_option, &quiet_option),
    .settings_bytes = sizeof(struct advise_settings),
    .check = check_advise,
    .run = run_advise,
    .more_help = machine_choice_help,
    .summary = "say which kernel to use, how much it gains, and why",
    .description =
        "Ranks the kernels by set-up time plus the given number of multiplies, without running any. A daemon "
        "answers from its machine profile and the timings that it remembers; with none, the built-in cost "
        "model does. Only the features of the matrix are sent. With --machine, --set or more threads than "
        "the machine has, the answer is for that other machine, and says what it assumed. --machine all "
        "ranks the daemon's machines. --ranks partitions the matrix and predicts each rank's compute and "
        "exchange time on a cluster of such machines; --threads is then for each rank.",
    .example = "eval \"$(spmv advise A.mtx --calls 5000 --format=env)\"",
};
