/* The job that times named kernels on an upload. */
#include "daemon/api/area.h"

#include "daemon/jobs/matrix_job.h"
#include "daemon/workers/matrix_task.h"
#include "kernels/base/team.h"
#include "profiler/core/features/features.h"
#include "profiler/core/host/load.h"
#include "profiler/core/measure/survey.h"
#include "profiler/json/timings.h"

#include <unistd.h>

struct bench_options {
    int threads; /* 0: all of the worker's */
    int count;
    struct variant variants[CHOICES_MAX];
};

static bool bench_options_read(struct fields *fields, struct bench_options *options)
{
    *options = (struct bench_options){0};
    fields->optional = true;
    fields_int(fields, "threads", 0, THREADS_MAX, &options->threads);
    const json_t *names = fields_member(fields, "kernels");
    bool valid = json_array_size(names) >= 1 && json_array_size(names) <= CHOICES_MAX;
    for (; valid && options->count < (int)json_array_size(names); options->count++) {
        const char *name = json_string_value(json_array_get(names, options->count));
        valid = name && kernel_from_name(name, &options->variants[options->count]);
    }
    if (!valid)
        fields_refuse(fields, "kernels", "an array of 1 to 32 full names, as advice gives them");
    return !fields->failed;
}

static void tell_progress(void *task, int done, int total, const char *kernel)
{
    (void)kernel;
    task_tell(task, json_pack("{s:f}", "share_done", (double)done / total), NULL);
}

static json_t *survey_to_json(const struct survey *survey, bool busy)
{
    json_t *results = json_array();
    for (const struct timing *timing = survey->timings; timing < survey->timings + survey->count; timing++) {
        char name[KERNEL_NAME_BYTES];
        variant_name(&timing->variant, name);
        results =
            with_element(results, json_pack("{s:s, s:i, s:f, s:o, s:f}", "kernel", name, "threads",
                                            timing->threads, "seconds", timing->seconds, "speedup",
                                            number_to_json(survey->timings[0].seconds / timing->seconds),
                                            "setup_seconds", timing->setup_seconds));
    }
    return json_pack("{s:o, s:b, s:b}", "timings", results, "disturbed", survey->disturbed, "busy", busy);
}

static json_t *task_bench(struct task *task, struct error *error)
{
    struct bench_options options;
    struct matrix matrix;
    if (!bench_options_read(&task->arguments, &options) || !task_read_matrix(task, &matrix, NULL, error))
        return NULL;
    struct request request = {.calls = CALLS_MAX, .max_extra_bytes = task->memory_bytes / 2};
    share_detect(&request.share, 0);
    /* More threads than the worker has CPUs would time the scheduler. */
    if (options.threads && options.threads < request.share.threads)
        request.share.threads = options.threads;
    struct survey survey = {.progress = tell_progress, .context = task};
    struct load_mark mark = load_mark();
    bool timed = features_extract(&matrix.csr, request.share.threads, FEATURES_THOROUGH, NULL,
                                  &request.traits, &request.fingerprint, error) &&
                 survey_run(&survey, &matrix.csr, &request, options.variants, options.count, error);
    bool busy = load_was_busy(mark, (int)sysconf(_SC_NPROCESSORS_ONLN));
    matrix_free(&matrix);
    return timed ? survey_to_json(&survey, busy) : NULL;
}

static bool prepare(const json_t *request, struct job *job, struct error *error)
{
    /* A first guess, until the worker tells its pace. */
    static const double seconds_per_kernel = 0.5;
    struct bench_options options;
    struct fields fields = fields_open(request, "a job", error);
    return bench_options_read(&fields, &options) &&
           matrix_job_prepare(request, job, seconds_per_kernel * (options.count + 1), error);
}

static bool execute(struct job_run *run, struct error *error)
{
    return matrix_job_run(run, "bench", json_object(), error);
}

static const struct job_kind job_kind = {.name = "bench",
                                         .members = (const char *const[]){"kernels", "threads", NULL},
                                         .is_private = true,
                                         .prepare = prepare,
                                         .execute = execute};

static const struct task_kind tasks[] = {{"bench", task_bench}, {0}};

const struct area bench_area = {.tasks = tasks, .job_kind = &job_kind};
