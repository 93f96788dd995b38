#include "client/command/matrix/solve/verdict.h"

#include "profiler/json/fields.h"

#include <inttypes.h>
#include <math.h>

static const struct {
    const char *status; /* in JSON */
    const char *verb;
} verdicts[SOLVE_VERDICT_COUNT] = {
    [SOLVE_CONVERGED] = {"converged", "converged"},
    [SOLVE_DIVERGED] = {"diverged", "diverged"},
    [SOLVE_BROKE_DOWN] = {"breakdown", "broke down"},
    [SOLVE_STAGNATED] = {"stagnated", "stagnated"},
    [SOLVE_OUT_OF_ITERATIONS] = {"out_of_iterations", "ran out of iterations"},
    [SOLVE_ZERO_DIAGONAL] = {"zero_diagonal", "met a zero diagonal"},
};

static struct phrase spell_remedy(const struct solve_settings *settings, const struct solve_report *report)
{
    switch (report->verdict) {
    case SOLVE_DIVERGED:
        return report->iterations == 0 ? phrase("; the matrix has an infinite, NaN or vast value")
                                       : phrase("; the method suits %s", settings->solver->suits);
    case SOLVE_BROKE_DOWN:
        return phrase("; %s", report->breakdown);
    case SOLVE_STAGNATED:
        return phrase("; the tolerance of %g is out of its reach", settings->tolerance);
    case SOLVE_OUT_OF_ITERATIONS:
        return phrase(", above %g; more --max-iterations may help, but the method suits %s",
                      settings->tolerance, settings->solver->suits);
    default:
        return phrase("%s", "");
    }
}

struct phrase spell_verdict(const struct solve_settings *settings, const struct solve_report *report)
{
    const struct solver *solver = settings->solver;
    const char *verb = verdicts[report->verdict].verb;
    if (report->verdict == SOLVE_ZERO_DIAGONAL)
        return phrase("%s %s in row %" PRId64 " (counting from 1), and cannot divide by it; try %s"
                      "--preconditioner none",
                      solver->name, verb, report->zero_row + 1,
                      solver->needs_diagonal ? "--method bicgstab " : "");
    return phrase("%s %s after %s iteration%s: true relative residual %.3e%s", solver->name, verb,
                  spell_count(report->iterations).text, plural(report->iterations), fabs(report->residual),
                  spell_remedy(settings, report).text);
}

json_t *verdict_to_json(const struct solve_settings *settings, const struct solve_report *report)
{
    json_t *json =
        json_pack("{s:s, s:s, s:b, s:s, s:I, s:f}", "method", settings->solver->name, "status",
                  verdicts[report->verdict].status, "converged", report->verdict == SOLVE_CONVERGED,
                  "message", spell_verdict(settings, report).text, "iterations",
                  (json_int_t)report->iterations, "tolerance", settings->tolerance);
    json = with_member(json, "residual", number_to_json(report->residual));
    if (report->verdict == SOLVE_ZERO_DIAGONAL)
        json = with_member(json, "row", json_integer(report->zero_row + 1));
    return json;
}
