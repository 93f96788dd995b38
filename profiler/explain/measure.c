/* Runs each kernel on this host, under the clock, the counters and the energy meter. */
#include "profiler/explain/steps.h"
#include "profiler/machine/counters/energy.h"
#include "profiler/machine/probe/bandwidth.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

static const double timing_seconds = 0.05, bandwidth_seconds = 0.02, counting_seconds = 0.05;
/* The hardware updates its energy about once a millisecond. */
static const double metering_seconds = 0.5;

struct run {
    struct kernel *kernel;
    struct workbench workbench;
    double seconds; /* of one multiply */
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

static bool time_kernel(struct explanation *explanation, struct compared_kernel *compared, struct run *run)
{
    /* The baseline keeps the figures that the bounds rest on. */
    const struct bounds_evidence *evidence = &explanation->evidence;
    bool is_baseline = compared == explanation->kernels;
    run->seconds = is_baseline ? evidence->operations / explanation->bounds.csr
                               : timing_measure(run->kernel, &run->workbench, timing_seconds);
    compared->seconds = quantity_of(run->seconds, BASIS_MEASURED);
    compared->traffic_bytes = quantity_of(
        is_baseline ? evidence->csr_bytes : (double)run->kernel->traffic_bytes - unused_x_bytes(explanation),
        BASIS_MEASURED);
    if (compared == explanation->explained)
        explanation->energy = meter_energy(run, evidence->operations);
    return count_events(explanation, compared, run);
}

static bool measure_compared(struct explanation *explanation, struct compared_kernel *compared,
                             struct run *run, struct error *error)
{
    const struct speed_inquiry *inquiry = &explanation->inquiry;
    struct problem problem = request_problem(inquiry->request, compared->threads);
    struct budget budget = {.limit_bytes = inquiry->request->max_extra_bytes};
    struct timing timing;
    run->kernel = timing_create_kernel(inquiry->a, &compared->variant, &problem,
                                       budget.limit_bytes ? &budget : NULL, &timing, error);
    if (!run->kernel) {
        compared->seconds =
            quantity_absent(error->code == ERROR_NO_MEMORY ? "its format does not fit in memory"
                                                           : "it does not suit the matrix");
        return compared != explanation->explained && compared != explanation->kernels;
    }
    compared->setup_seconds = timing.setup_seconds;
    bool timed = time_kernel(explanation, compared, run);
    kernel_destroy(run->kernel);
    /* Short of memory for this, the cost model's figure stays. */
    double bandwidth = 0;
    if (bandwidth_measure((int64_t)compared->traffic_bytes.value, compared->threads, bandwidth_seconds,
                          &bandwidth, NULL))
        compared->bytes_per_second = quantity_of(bandwidth, BASIS_MEASURED);
    return timed || fail_for_memory(error);
}

bool comparison_measure(struct explanation *explanation, struct error *error)
{
    struct run run = {0};
    bool measured = workbench_open(&run.workbench, explanation->inquiry.a, &(struct problem){0}, NULL) ||
                    fail_for_memory(error);
    for (int i = 0; measured && i < explanation->kernel_count; i++)
        measured = measure_compared(explanation, &explanation->kernels[i], &run, error);
    arena_release(&run.workbench.memory);
    return measured;
}
