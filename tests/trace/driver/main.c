/* driver json|print|time FILE KERNEL THREADS ONE_LINE_IN BYTES,LINE_BYTES,WAYS,THREADS...
 *     traces a kernel.
 * driver multiply FILE KERNEL...
 *     is for cachegrind. For each kernel it prints the whole name and two process ids. Those are children
 * that ended at once, before and after one multiply, so their counts differ by that multiply's. */
#include "client/command/advice/explain/print.h"
#include "client/command/cli/output.h"
#include "kernels/run/kernel.h"
#include "kernels/run/task.h"
#include "profiler/core/features/features.h"
#include "profiler/core/measure/timing.h"
#include "profiler/explain/trace/trace.h"
#include "store/matrix/read.h"

#include <err.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct error error;

static void require(bool succeeded)
{
    if (!succeeded)
        errx(1, "%s", error.message);
}

static struct variant variant_named(const char *name, const struct problem *problem)
{
    struct variant part;
    struct variant matches[CANDIDATES_MAX];
    require(variant_parse(name, &part, &error) && registry_matches(&part, problem, matches, &error) > 0);
    return matches[0];
}

static pid_t leave_counts(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    if (child < 0 || waitpid(child, NULL, 0) < 0)
        err(1, "fork");
    return child;
}

static void multiply(const struct csr *a, const struct traits *traits, char **names)
{
    struct problem problem = {.traits = traits, .isas = isa_detect(), .threads = 1};
    struct arena vectors = {0};
    void *x = arena_alloc(&vectors, a->cols, value_bytes(a->value_type));
    void *y = arena_alloc(&vectors, a->rows, value_bytes(a->value_type));
    require((x && y) || fail_for_memory(&error));
    for (; *names; names++) {
        struct variant variant = variant_named(*names, &problem);
        struct kernel *kernel = kernel_create(a, &variant, &problem, NULL, &error);
        require(kernel != NULL);
        kernel_apply(kernel,
                     &(struct product){x, y, .alpha = 1, .vectors = 1, .x_row_stride = 1, .y_row_stride = 1});
        pid_t before = leave_counts();
        kernel_apply(kernel,
                     &(struct product){x, y, .alpha = 1, .vectors = 1, .x_row_stride = 1, .y_row_stride = 1});
        pid_t after = leave_counts();
        printf("%s %d %d\n", spell_kernel(&variant).text, before, after);
        fflush(stdout);
        kernel_destroy(kernel);
    }
    arena_release(&vectors);
}

/* Steps over the number and a comma after it. */
static int64_t next_number(char **text)
{
    int64_t number = strtoll(*text, text, 10);
    *text += **text == ',';
    return number;
}

static int64_t peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

static void follow(const struct csr *a, const struct traits *traits, char **words)
{
    static struct trace trace;
    struct trace_request request = {.a = a,
                                    .traits = traits,
                                    .threads = (int)next_number(&words[4]),
                                    .one_line_in = (int)next_number(&words[5])};
    request.variant =
        variant_named(words[3], &(struct problem){traits, isa_detect(), .threads = request.threads});
    for (char **word = words + 6; *word && request.level_count < TRACE_LEVELS_MAX; word++) {
        struct trace_cache *cache = &request.levels[request.level_count++];
        cache->bytes = next_number(word);
        cache->line_bytes = (int)next_number(word);
        cache->ways = (int)next_number(word);
        cache->threads = (int)next_number(word);
    }
    double started = clock_seconds();
    require(trace_run(&trace, &request, &error));
    double seconds = clock_seconds() - started;
    if (strcmp(words[1], "json") == 0)
        require(print_json(trace_to_json(&trace), &error));
    else if (strcmp(words[1], "print") == 0)
        trace_print(&trace);
    else
        printf("%s, %s entries, %s, %d threads, one line in %d: %s, %s at the process's peak\n", words[2],
               spell_count(a->nnz).text, trace.kernel, trace.threads, trace.one_line_in,
               spell_seconds(seconds).text, spell_bytes(peak_bytes()).text);
}

int main(int count, char **words)
{
    bool multiplies = count > 3 && strcmp(words[1], "multiply") == 0;
    if (!multiplies && count < 7)
        errx(2, "the usage is at the top of %s", __FILE__);
    struct matrix matrix;
    struct traits traits;
    uint64_t fingerprint = 0;
    require(matrix_read(&matrix, words[2], &(struct read_options){0}, &error) &&
            features_extract(&matrix.csr, 1, FEATURES_FULL_FROM_CALLS, NULL, &traits, &fingerprint, &error));
    if (multiplies)
        multiply(&matrix.csr, &traits, words + 3);
    else
        follow(&matrix.csr, &traits, words);
    matrix_free(&matrix);
    return 0;
}
