/* Runs each kernel on this host, under the clock, the counters and the energy meter. */
#include "profiler/core/measure/race.h"
#include "profiler/explain/steps.h"
#include "profiler/machine/counters/energy.h"
#include "profiler/machine/probe/speeds.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { ROUNDS = 7 };
static const double turn_seconds = 0.005, bandwidth_seconds = 0.02, counting_seconds = 0.05;
/* The hardware updates its energy about once a millisecond. */
static const double metering_seconds = 0.5;

struct run {
    struct explanation *explanation;
    struct workbench workbench;
    struct timing timings[COMPARED_MAX];
    bool lacked_memory;
    struct kernel *kernel; /* that is being counted and metered */
    double seconds;        /* of its one multiply */
};

/* Returns how many multiplies it took. */
static double keep_multiplying(const struct run *run, double seconds)
{
    int64_t calls = (int64_t)ceil(seconds / run->seconds);
    for (int64_t call = 0; call < calls; call++)
        kernel_apply(run->kernel, run->workbench.operands);
    return (double)calls;
}

/* OpenMP gives the multiplies the same threads again. Returns how many there are. */
static int open_counters(struct thread_counters *counters, int threads)
{
    int team = 1;
#pragma omp parallel num_threads(team_size(threads))
    {
        thread_counters_open(&counters[omp_get_thread_num()]);
        if (omp_get_thread_num() == 0)
            team = omp_get_num_threads();
    }
    return team;
}

static bool any_is_open(const struct thread_counters *counters)
{
    for (int event = 0; event < COUNTED_COUNT; event++)
        if (counters->counters[event].file >= 0)
            return true;
    return false;
}

static bool count_events(struct explanation *explanation, struct compared_kernel *compared,
                         const struct run *run)
{
    struct thread_counters *counters = calloc(compared->threads, sizeof *counters);
    if (!counters)
        return false;
    int team = open_counters(counters, compared->threads);
    for (int thread = 0; thread < team; thread++)
        thread_counters_mark(&counters[thread]);
    double calls = any_is_open(counters) ? keep_multiplying(run, counting_seconds) : 1;
    for (int thread = 0; thread < team; thread++) {
        struct quantity own[COUNTED_COUNT];
        struct quantity *counts =
            compared == explanation->explained ? explanation->thread_counts[thread] : own;
        thread_counters_read(&counters[thread], counts);
        thread_counters_close(&counters[thread]);
        for (int event = 0; event < COUNTED_COUNT; event++) {
            counts[event].value /= calls;
            compared->counts[event] =
                thread ? counts_add(compared->counts[event], counts[event]) : counts[event];
        }
    }
    if (compared == explanation->explained)
        explanation->counted_threads = team;
    free(counters);
    return true;
}

static struct energy meter_energy(const struct run *run, double operations)
{
    struct energy_meter meter;
    energy_meter_open(&meter);
    double start = clock_seconds();
    double calls = meter.reason ? 1 : keep_multiplying(run, metering_seconds);
    struct quantity used = energy_meter_read(&meter);
    double seconds = clock_seconds() - start;
    energy_meter_close(&meter);
    if (!quantity_is_known(used))
        return (struct energy){used, used, used};
    return (struct energy){quantity_of(used.value / seconds, used.basis),
                           quantity_of(used.value / calls, used.basis),
                           quantity_of(operations * calls / used.value, used.basis)};
}

static bool instrument(void *context, int timing, struct kernel *kernel)
{
    struct run *run = context;
    struct explanation *explanation = run->explanation;
    struct compared_kernel *compared = &explanation->kernels[timing];
    run->kernel = kernel;
    run->seconds = run->timings[timing].seconds;
    compared->seconds = quantity_of(run->seconds, BASIS_MEASURED);
    compared->setup_seconds = run->timings[timing].setup_seconds;
    compared->traffic_bytes =
        quantity_of(timing == 0 ? explanation->evidence.csr_bytes
                                : (double)kernel->traffic_bytes - unused_x_bytes(explanation),
                    BASIS_MEASURED);
    if (compared == explanation->explained)
        explanation->energy = meter_energy(run, explanation->evidence.operations);
    run->lacked_memory |= !count_events(explanation, compared, run);
    return false;
}

static bool race_kernels(struct run *run, struct error *refusals, struct error *error)
{
    const struct explanation *explanation = run->explanation;
    const struct request *request = explanation->inquiry.request;
    for (int i = 0; i < explanation->kernel_count; i++)
        run->timings[i] =
            (struct timing){explanation->kernels[i].variant, .threads = explanation->kernels[i].threads};
    /* The baseline keeps the figures that the bounds rest on. */
    run->timings[0].seconds = explanation->evidence.operations / explanation->bounds.csr;
    struct problem problem = request_problem(request, 1);
    struct budget budget = {.limit_bytes = request->max_extra_bytes};
    struct race race = {request,
                        &run->workbench,
                        budget.limit_bytes ? &budget : NULL,
                        share_budget_bytes(),
                        .rounds = ROUNDS,
                        .turn_seconds = turn_seconds,
                        .deadline = INFINITY,
                        .refusals = refusals,
                        .finish = instrument,
                        .context = run};
    bool timed =
        (workbench_open(&run->workbench, explanation->inquiry.a, &problem, NULL) || fail_for_memory(error)) &&
        race_run(&race, run->timings, explanation->kernel_count, error) == MEASURED;
    arena_release(&run->workbench.memory);
    return timed && (!run->lacked_memory || fail_for_memory(error));
}

bool comparison_measure(struct explanation *explanation, struct error *error)
{
    struct run run = {.explanation = explanation};
    struct error refusals[COMPARED_MAX];
    if (!race_kernels(&run, refusals, error))
        return false;
    for (int i = 0; i < explanation->kernel_count; i++) {
        struct compared_kernel *compared = &explanation->kernels[i];
        double bandwidth = 0;
        if (run.timings[i].seconds == 0 && compared == explanation->explained)
            return FAIL(error, refusals[i].code, "%s", refusals[i].message);
        if (run.timings[i].seconds == 0)
            compared->seconds =
                quantity_absent(refusals[i].code == ERROR_NO_MEMORY ? "its format does not fit in memory"
                                                                    : "it does not suit the matrix");
        /* Short of memory for this, the cost model's figure stays. */
        else if (bandwidth_measure((int64_t)compared->traffic_bytes.value, compared->threads,
                                   bandwidth_seconds, &bandwidth, NULL))
            compared->bytes_per_second = quantity_of(bandwidth, BASIS_MEASURED);
    }
    return true;
}
