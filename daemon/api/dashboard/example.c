#include "daemon/api/dashboard/example.h"

#include "profiler/matrices/generate/examples.h"
#include "profiler/matrices/generate/generate.h"
#include "store/matrix/write.h"

#include <unistd.h>

json_t *task_example(struct task *task, struct error *error)
{
    task_give_way();
    const char *name = "";
    fields_string(&task->arguments, "example", &name);
    const struct example *example = example_find(name);
    struct csr a = {0};
    bool written = (example || FAIL(error, ERROR_INVALID, "there is no such example")) &&
                   (dup2(TASK_OUTPUT, STDOUT_FILENO) >= 0 || FAIL(error, ERROR_SYSTEM, "no output: %m")) &&
                   example_generate(&a, example, error) &&
                   matrix_write(&a, "-", &(struct write_options){.format = WRITE_NPZ, .threads = 1}, error);
    generated_free(&a);
    return written ? json_object() : NULL;
}
