/* Takes one file through each ordering and number of threads. */
#include "client/command/advice/bench/round.h"
#include "client/command/cli/allowance.h"
#include "client/command/cli/output.h"

#include <stdlib.h>

struct session {
    const struct agenda *agenda;
    struct bench_outcome *outcome;
    int fulfilled;        /* rounds that timed something that was asked for */
    struct error refusal; /* why the latest of the others did not */
};

/* The advice is relative to its own round's baseline, on the threads that it would choose. */
static void add_prediction(struct bench_result *result, const struct round *round)
{
    if (round->reordered || round->survey.exact_threads)
        return;
    const struct choice *choice = advice_find(&round->consultation.advice, &result->timing.variant);
    if (choice) {
        result->predicted_speedup = choice->predicted_speedup;
        result->source = choice->source;
    } else if (variant_equal(&result->timing.variant, &round->survey.timings[0].variant)) {
        result->predicted_speedup = 1;
        result->source = SOURCE_ESTIMATE;
    }
}

static bool collect(struct bench_outcome *outcome, const struct round *round,
                    const struct reordering *reordering, struct error *error)
{
    const struct survey *survey = &round->survey;
    struct bench_result *results =
        reallocarray(outcome->results, (size_t)outcome->count + survey->count, sizeof *results);
    if (!results)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory");
    outcome->results = results;
    for (int i = 0; i < survey->count; i++) {
        results[outcome->count] = (struct bench_result){survey->timings[i], reordering->method,
                                                        .ordering_seconds = reordering->seconds};
        add_prediction(&results[outcome->count++], round);
    }
    if (!round->reordered && (round->first || survey->timings[0].seconds < outcome->baseline.seconds))
        outcome->baseline = survey->timings[0];
    outcome->used_daemon |= round->consultation.used_daemon;
    outcome->reported |= round->reported;
    outcome->disturbed |= survey->disturbed;
    outcome->busy |= round->busy;
    return true;
}

static bool run_rounds(struct session *session, const struct matrix *matrix,
                       const struct reordering *reordering, bool baseline_only, struct error *error)
{
    const struct agenda *agenda = session->agenda;
    struct subject subject = {.matrix = *matrix};
    if (!subject_describe(&subject, agenda->invocation, error))
        return false;
    for (int i = 0; i < agenda->threads.count; i++) {
        share_detect(&subject.request.share, agenda->threads.threads[i]);
        struct round round = {.agenda = agenda,
                              .path = session->outcome->path,
                              .subject = &subject,
                              .reordered = reordering->method != REORDER_NONE,
                              .baseline_only = baseline_only,
                              .first = session->outcome->count == 0};
        if (!round_run(&round, error) || !collect(session->outcome, &round, reordering, error))
            return false;
        if (round.refusals > 0 && round.refusals == agenda->kernel_count)
            session->refusal = round.refusal;
        else
            session->fulfilled += !baseline_only;
    }
    return true;
}

/* The copy is on small pages, as the matrix that was read is. */
static bool run_reordered(struct session *session, const struct matrix *matrix, enum reorder_method method,
                          struct error *error)
{
    struct share share;
    share_detect(&share, session->agenda->invocation->threads);
    struct reordering reordering;
    struct arena memory = {.small_pages = true};
    struct matrix reordered = *matrix;
    bool ok = true;
    if (reorder_compute(&reordering, method, &matrix->csr, share.threads, &session->refusal))
        ok = reorder_apply(&reordering, &matrix->csr, share.threads, &memory, &reordered.csr, error) &&
             run_rounds(session, &reordered, &reordering, false, error);
    else if (session->agenda->orderings.count > 1)
        say("warning: %s: %s", session->outcome->path, session->refusal.message);
    arena_release(&memory);
    reorder_free(&reordering);
    return ok;
}

static bool run_orderings(struct session *session, const struct matrix *matrix, struct error *error)
{
    const struct ordering_list *orderings = &session->agenda->orderings;
    bool baseline_only = true;
    for (int i = 0; i < orderings->count; i++)
        baseline_only &= orderings->methods[i] != REORDER_NONE;
    if (!run_rounds(session, matrix, &(struct reordering){.method = REORDER_NONE}, baseline_only, error))
        return false;
    for (int i = 0; i < orderings->count; i++)
        if (orderings->methods[i] != REORDER_NONE &&
            !run_reordered(session, matrix, orderings->methods[i], error))
            return false;
    return session->fulfilled > 0 || FAIL(error, session->refusal.code, "%s", session->refusal.message);
}

static int compare_seconds(const void *left, const void *right)
{
    const struct bench_result *a = left, *b = right;
    return (a->timing.seconds > b->timing.seconds) - (a->timing.seconds < b->timing.seconds);
}

bool bench_file(struct bench_outcome *outcome, const struct agenda *agenda, struct error *error)
{
    struct matrix matrix;
    if (!read_matrix_file(&matrix, outcome->path, agenda->invocation, error))
        return false;
    const struct csr *a = &matrix.csr;
    outcome->shape = (struct csr){a->rows, a->cols, a->nnz, .value_type = a->value_type};
    struct error cause;
    bool ok = run_orderings(&(struct session){.agenda = agenda, .outcome = outcome}, &matrix, &cause);
    matrix_free(&matrix);
    if (!ok) {
        allowance_blame(&cause);
        return FAIL(error, cause.code, "%s: %s", outcome->path, cause.message);
    }
    if (outcome->disturbed)
        say("warning: %s: other work is keeping threads from running, so these timings mean little and are "
            "not stored",
            outcome->path);
    else if (outcome->busy && !agenda->invocation->quiet)
        say("%s: other work ran on the node meanwhile, and may have slowed some kernels%s", outcome->path,
            outcome->reported ? "; a later run replaces the stored timings" : "");
    qsort(outcome->results, (size_t)outcome->count, sizeof *outcome->results, compare_seconds);
    return true;
}
