#include "client/command/learn/train/train.h"

#include "client/command/cli/table.h"
#include "client/command/learn/model.h"
#include "kernels/base/numbers.h"

#include <inttypes.h>

static struct phrase count_samples(const json_t *job)
{
    const json_t *results = json_object_get(job, "results");
    int64_t measured = member_integer(results, "generated") + member_integer(results, "uploaded");
    int64_t busy = member_integer(results, "busy");
    return phrase(": %s sample%s%s", spell_count(measured).text, plural(measured),
                  busy ? phrase(", %s dropped as busy", spell_count(busy).text).text : "");
}

const struct job_watcher training_watcher = {count_samples, "'spmv train --wait' follows it"};

static void print_losses(const json_t *results)
{
    static const struct {
        const char *member, *cause;
    } losses[] = {{"busy", "to a busy node"},
                  {"skipped", "for lack of memory or time"},
                  {"crashed", "to a worker's crash"},
                  {"wrong", "to a WRONG RESULT"}};
    const char *label = "Lost";
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        int64_t count = member_integer(results, losses[i].member);
        if (count == 0)
            continue;
        print_fact(label, "%s %s", spell_count(count).text, losses[i].cause);
        label = "";
    }
}

void job_print(const json_t *job)
{
    const json_t *results = json_object_get(job, "results"), *model = json_object_get(results, "model");
    bool running = job_is(job, "running");
    print_fact("Job", "%" PRId64 ", %s%s %s%s", member_integer(job, "id"), member_text(job, "state").text,
               running ? "," : " after",
               spell_duration(member_number(job, running ? "seconds_left" : "seconds_spent")).text,
               running ? " left" : "");
    print_fact("Seed", "%" PRId64, member_integer(json_object_get(job, "settings"), "seed"));
    if (running)
        return;
    print_fact("Measured", "%s generated and %s uploaded", member_count(results, "generated").text,
               member_count(results, "uploaded").text);
    print_losses(results);
    if (json_is_object(model))
        model_print(model, member_holds(model, "served"));
}

bool job_check_outcome(const json_t *job, struct error *error)
{
    int64_t id = member_integer(job, "id"), wrong = member_integer(json_object_get(job, "results"), "wrong");
    if (wrong > 0)
        return FAIL(error, ERROR_SYSTEM,
                    "A KERNEL GAVE A WRONG RESULT on %" PRId64 " of the matrices of job %" PRId64
                    ". Please report it, with the seed and the warnings",
                    wrong, id);
    return job_check_done(job, "its samples are kept, and 'spmv train --resume' goes on", error);
}
