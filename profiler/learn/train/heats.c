#include "profiler/learn/train/heats.h"

#include "kernels/base/numbers.h"
#include "profiler/core/host/load.h"
#include "profiler/learn/train/drift.h"

#include <math.h>
#include <time.h>

enum { ATTEMPTS = 3 };

#define HEAT_BYTES_MAX (INT64_C(3) << 30)

struct lane {
    struct timing *timing;
    struct kernel *kernel;
    double turn_seconds;
};

struct meeting {
    const struct heats *heats;
    struct budget budget;
    struct workbench workbench;
    /* An ordering is computed once, and its time is added to the set-up of each kernel that has it. */
    int32_t *orders[ORDER_COUNT];
    double order_seconds[ORDER_COUNT];
    int lane_count;
    struct lane lanes[TIMINGS_MAX];
    struct turn turns[TIMINGS_MAX * ROUNDS_MAX];
};

static bool prepare_order(struct meeting *meeting, enum ordering ordering)
{
    const struct heats *heats = meeting->heats;
    if (ordering == ORDER_NONE || meeting->orders[ordering])
        return true;
    int32_t *order = arena_alloc(&meeting->workbench.memory, heats->a->rows, sizeof *order);
    double start = clock_seconds();
    if (!order ||
        !ordering_compute(ordering, heats->a, heats->request->share.threads, &meeting->budget, order, NULL))
        return false;
    meeting->order_seconds[ordering] = clock_seconds() - start;
    meeting->orders[ordering] = order;
    return true;
}

/* A turn is long enough for the branch predictor to learn a small matrix, as it would in a solver's loop. */
static double turn_seconds(double multiply_seconds)
{
    return fmax(0.3e-3, fmin(2e-3, 10 * multiply_seconds));
}

/* Fails only if the kernel's product is wrong. */
static bool enter(struct meeting *meeting, struct timing *timing, struct error *error)
{
    struct variant variant = timing->variant;
    if (!prepare_order(meeting, variant.ordering))
        return true;
    struct problem problem = request_problem(meeting->heats->request, timing->threads);
    problem.known_order = meeting->orders[variant.ordering];
    struct kernel *kernel =
        timing_create_kernel(meeting->heats->a, &variant, &problem, &meeting->budget, timing, NULL);
    if (!kernel)
        return true;
    timing->setup_seconds += meeting->order_seconds[variant.ordering];
    meeting->lanes[meeting->lane_count++] =
        (struct lane){timing, kernel, turn_seconds(timing_measure_once(kernel, &meeting->workbench))};
    return workbench_check(&meeting->workbench, kernel, &variant, error);
}

/* Each round has an order of its own, so that a lane's neighbours in time change. */
static void race(struct meeting *meeting, int rounds)
{
    int count = meeting->lane_count;
    for (int round = 0, first = 0; round < rounds; round++, first += count) {
        struct turn *turns = &meeting->turns[first];
        for (int i = 0; i < count; i++) {
            int place = (int)(scramble(first + i + 1) % (i + 1));
            turns[i] = turns[place];
            turns[place].lane = i;
        }
        for (int i = 0; i < count; i++) {
            const struct lane *lane = &meeting->lanes[turns[i].lane];
            turns[i].seconds = timing_measure(lane->kernel, &meeting->workbench, lane->turn_seconds);
        }
    }
}

/* Returns whether the node was ever quiet for it. */
static bool race_when_quiet(struct meeting *meeting, int rounds)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        nanosleep(&(struct timespec){.tv_nsec = attempt * 100000000L}, NULL);
        struct load_mark mark = load_mark();
        race(meeting, rounds);
        if (!load_was_busy(mark, meeting->heats->cpus))
            return true;
    }
    return false;
}

/* Every heat's times are put on the scale of the first one's baseline. */
static bool run_heat(struct meeting *meeting)
{
    int rounds = (int)min64(meeting->heats->rounds, ROUNDS_MAX);
    if (!race_when_quiet(meeting, rounds))
        return false;
    struct timing *baseline = meeting->lanes[0].timing;
    double seconds[TIMINGS_MAX];
    drift_remove(meeting->turns, meeting->lane_count, rounds, seconds);
    double scale = baseline->seconds > 0 ? baseline->seconds / seconds[0] : 1;
    for (int i = 0; i < meeting->lane_count; i++)
        meeting->lanes[i].timing->seconds = scale * seconds[i];
    return true;
}

static void clear_lanes(struct meeting *meeting, int kept)
{
    while (meeting->lane_count > kept)
        kernel_destroy(meeting->lanes[--meeting->lane_count].kernel);
}

/* Enters kernels from timings[*next] on, until the heat is full. Conversion is timed too, so on a busy node
 * it is done again. */
static enum measured fill_heat(struct meeting *meeting, struct timing *timings, int count, int *next,
                               struct error *error)
{
    const struct heats *heats = meeting->heats;
    int64_t heat_bytes = meeting->budget.used_bytes + min64(HEAT_BYTES_MAX, heats->memory_bytes / 3);
    for (int attempt = 0, first = *next; attempt < ATTEMPTS; attempt++) {
        clear_lanes(meeting, 1);
        struct load_mark mark = load_mark();
        for (*next = first; *next < count && (*next == first || (meeting->budget.used_bytes < heat_bytes &&
                                                                 clock_seconds() < heats->deadline));
             ++*next)
            if (!enter(meeting, &timings[*next], error))
                return MEASURED_WRONG;
        if (!load_was_busy(mark, heats->cpus))
            return MEASURED;
    }
    return MEASURED_NOTHING;
}

static enum measured hold(struct meeting *meeting, struct timing *timings, int count, struct error *error)
{
    if (!enter(meeting, timings, error))
        return MEASURED_WRONG;
    if (meeting->lane_count == 0)
        return fail_for_memory(error), MEASURED_NOTHING;
    int next = 1;
    do {
        clear_lanes(meeting, 1);
        enum measured outcome = fill_heat(meeting, timings, count, &next, error);
        if (outcome == MEASURED_WRONG)
            return outcome;
        if (outcome == MEASURED_NOTHING || !run_heat(meeting))
            return error_set(error, ERROR_SYSTEM, "the node was busy with other work"), MEASURED_NOTHING;
    } while (next < count && clock_seconds() < meeting->heats->deadline);
    return MEASURED;
}

enum measured heats_run(const struct heats *heats, struct timing *timings, int count, struct error *error)
{
    struct meeting meeting = {.heats = heats, .budget = {.limit_bytes = heats->memory_bytes}};
    struct problem problem = request_problem(heats->request, heats->request->share.threads);
    enum measured outcome = MEASURED_NOTHING;
    if (workbench_open(&meeting.workbench, heats->a, &problem, &meeting.budget))
        outcome = hold(&meeting, timings, count, error);
    else
        fail_for_memory(error);
    clear_lanes(&meeting, 0);
    arena_release(&meeting.workbench.memory);
    return outcome;
}
