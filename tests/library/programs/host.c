/* A host without OpenMP of its own, which acts out its arguments in order:
 *
 *   load=PATH     loads the library, or a plug-in that holds it
 *   unload        unloads that
 *   multiply      plans for 4 threads, checks a product, and prints how many threads the process has
 *   plan=N        prints the threads that a plan may use with options.threads = N
 *   copy=MIB      prints whether the default budget has room for a copy of that size
 *   fork          goes on in a child, and exits as that does
 *   tasks=N       allows its user N processes and threads, as `ulimit -u` does
 *   region        runs a parallel region of 2 threads, as a host with OpenMP might
 *   crowd         starts idle threads until no more can be
 *   room=MIB      allows that much more address space */
#include <spmvclient.h>

#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 100000, THREADS = 4, PATIENCE_SECONDS = 20, UNUSED_USER = 1999999 };

static void *library;
static int32_t row_ptr[ROWS + 1], col_idx[ROWS];
static const spmv_csr reversal = {.rows = ROWS, .cols = ROWS, .row_ptr = row_ptr, .col_idx = col_idx};

#define CALL(function) ((__typeof__(function) *)dlsym(library, #function))

static void require(spmv_status status)
{
    if (status != SPMV_OK)
        errx(EXIT_FAILURE, "%s", CALL(spmv_last_error)());
}

static void load(const char *path)
{
    library = dlopen(path, RTLD_NOW);
    if (!library)
        errx(EXIT_FAILURE, "%s", dlerror());
}

/* Idle threads get the time to run into code that is gone. */
static void unload(const char *unused)
{
    (void)unused;
    dlclose(library);
    usleep(100000);
}

static int count_threads(void)
{
    struct stat tasks;
    if (stat("/proc/self/task", &tasks) != 0)
        err(EXIT_FAILURE, "/proc/self/task");
    return (int)tasks.st_nlink - 2;
}

static void multiply(const char *unused)
{
    (void)unused;
    static double x[ROWS], y[ROWS];
    for (int row = 0; row < ROWS; row++)
        x[row] = y[row] = row;
    spmv_plan *plan = NULL;
    spmv_options options = {
        .size = sizeof options, .kernel = "csr/rcm", .threads = THREADS, .effort = SPMV_EFFORT_PREDICT};
    require(CALL(spmv_plan_create)(&plan, &reversal, &options));
    require(CALL(spmv_multiply)(plan, 1, x, 0, y));
    CALL(spmv_plan_destroy)(plan);
    for (int row = 0; row < ROWS; row++)
        if (y[row] != ROWS - 1 - row)
            errx(EXIT_FAILURE, "row %d is wrong", row);
    printf("%d ", count_threads());
}

static void print_planned_threads(const char *threads)
{
    spmv_plan *plan = NULL;
    spmv_plan_info info = SPMV_PLAN_INFO_INIT;
    spmv_options options = {
        .size = sizeof options, .expected_calls = 1, .threads = (int32_t)strtol(threads, NULL, 10)};
    require(CALL(spmv_plan_create)(&plan, &reversal, &options));
    require(CALL(spmv_plan_get_info)(plan, &info));
    CALL(spmv_plan_destroy)(plan);
    printf("%d ", info.threads);
}

/* Of a matrix without entries, whose pointers are all that there is to copy. */
static void copy(const char *mib)
{
    int64_t rows = (strtol(mib, NULL, 10) << 20) / (int64_t)sizeof(int32_t);
    int32_t *zeros = calloc(rows + 1, sizeof *zeros);
    spmv_plan *plan = NULL;
    spmv_status status = CALL(spmv_plan_create)(
        &plan, &(spmv_csr){.rows = rows, .cols = 1, .row_ptr = zeros},
        &(spmv_options){.size = sizeof(spmv_options), .expected_calls = 1, .copy_matrix = 1});
    require(status == SPMV_ERR_NO_MEMORY ? SPMV_OK : status);
    printf("%s ", plan ? "fits" : "refused");
    CALL(spmv_plan_destroy)(plan);
    free(zeros);
}

static void go_on_in_child(const char *unused)
{
    (void)unused;
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        return;
    }
    if (child < 0 || waitpid(child, &status, 0) != child)
        err(EXIT_FAILURE, "cannot run a child");
    exit(status != 0);
}

/* The limit does not bind root. */
static void limit_tasks(const char *count)
{
    rlim_t tasks = strtoul(count, NULL, 10);
    if ((getuid() == 0 && setuid(UNUSED_USER + getpid()) != 0) ||
        setrlimit(RLIMIT_NPROC, &(struct rlimit){tasks, tasks}) != 0)
        err(EXIT_FAILURE, "cannot limit the tasks");
}

static void limit_room(const char *mib)
{
    char pages[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(pages, sizeof pages, file) || fclose(file) != 0)
        err(EXIT_FAILURE, "/proc/self/statm");
    rlim_t bytes = strtoul(pages, NULL, 10) * getpagesize() + (strtoul(mib, NULL, 10) << 20);
    if (setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) != 0)
        err(EXIT_FAILURE, "cannot limit the address space");
}

static void *do_nothing(void *unused)
{
    return unused;
}

/* By the call that GCC compiles a region to. The library trusts a count of the room for a second at most. */
static void run_region(const char *unused)
{
    (void)unused;
    void (*parallel)(void *(*)(void *), void *, unsigned, unsigned) = dlsym(library, "GOMP_parallel");
    parallel(do_nothing, NULL, 2, 0);
    sleep(1);
    for (int waited = 0; count_threads() > 2 && waited < PATIENCE_SECONDS; waited++)
        sleep(1);
}

static void *stay_idle(void *unused)
{
    pause();
    return unused;
}

static void crowd(const char *unused)
{
    (void)unused;
    pthread_t thread;
    for (int started = 0; pthread_create(&thread, NULL, stay_idle, NULL) == 0; started++)
        if (started == 100)
            errx(EXIT_FAILURE, "threads are not limited");
}

/* The library's calls come here. Whoever can open a file can keep its lock. */
int flock(int fd, int operation)
{
    struct stat status;
    if (fstat(fd, &status) == 0 && status.st_mode & (S_IRWXG | S_IRWXO))
        errx(EXIT_FAILURE, "other users could hold this lock");
    return (int)syscall(SYS_flock, fd, operation);
}

static const struct action {
    const char *prefix;
    void (*run)(const char *value);
} actions[] = {{"load=", load},         {"unload", unload},
               {"multiply", multiply},  {"plan=", print_planned_threads},
               {"copy=", copy},         {"fork", go_on_in_child},
               {"tasks=", limit_tasks}, {"room=", limit_room},
               {"region", run_region},  {"crowd", crowd}};

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    for (int32_t row = 0; row < ROWS; row++) {
        row_ptr[row + 1] = row + 1;
        col_idx[row] = ROWS - 1 - row;
    }
    for (int i = 1; i < argc; i++)
        for (size_t k = 0; k < sizeof actions / sizeof *actions; k++)
            if (strncmp(argv[i], actions[k].prefix, strlen(actions[k].prefix)) == 0)
                actions[k].run(argv[i] + strlen(actions[k].prefix));
    puts("done");
    return EXIT_SUCCESS;
}
