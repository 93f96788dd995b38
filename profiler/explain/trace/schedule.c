#include "profiler/explain/trace/record.h"

#include "kernels/base/team.h"

static task_function *traced_twin(task_function *portable)
{
    const struct traced_task *task = traced_tasks;
    while (task->portable && task->portable != portable)
        task++;
    return task->traced;
}

static void meet_at_barrier(int64_t clocks[], int threads)
{
    int64_t latest = 0;
    for (int thread = 0; thread < threads; thread++)
        latest = max64(latest, clocks[thread]);
    for (int thread = 0; thread < threads; thread++)
        clocks[thread] = divide_up(latest, TURN_ACCESSES) * TURN_ACCESSES;
}

static int first_to_be_free(const int64_t clocks[], int threads)
{
    int first = 0;
    for (int thread = 1; thread < threads; thread++)
        if (clocks[thread] < clocks[first])
            first = thread;
    return first;
}

bool schedule_multiply(const struct program *program, const void *x, void *y, struct recording *recording,
                       struct error *error)
{
    const struct product outer = {x, y, .alpha = 1, .vectors = 1, .x_row_stride = 1, .y_row_stride = 1};
    int threads = program->threads;
    int64_t clocks[THREADS_MAX] = {0};
    for (int index = 0; index < program->phase_count; index++) {
        const struct phase *phase = &program->phases[index];
        task_function *traced = traced_twin(phase->run);
        if (!traced)
            return FAIL(error, ERROR_NOT_APPLICABLE, "phase %d of the kernel was not compiled for tracing",
                        index + 1);
        if (!phase->follows)
            meet_at_barrier(clocks, threads);
        struct product product = phase->staging ? outer : program_inner_product(program, outer);
        for (int64_t task = 0; task < phase->tasks && !recording->overflowed; task++) {
            product.member =
                phase->dynamic && task >= threads ? first_to_be_free(clocks, threads) : (int)(task % threads);
            clocks[product.member] =
                recording_run(recording, traced, phase->format, task, &product, clocks[product.member]);
        }
    }
    return !recording->lacked_memory || fail_for_memory(error);
}
