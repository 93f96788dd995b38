/* Counters on this machine's kernel, and on imagined ones behind perf_open. */
#include "kernels/base/numbers.h"
#include "profiler/machine/counters/perf_call.h"
#include "profiler/machine/counters/thread_counters.h"
#include "profiler/machine/monitor/recorder.h"
#include "tests/observe/system_tree.h"

#include <errno.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef int opener(struct perf_event_attr *attributes, pid_t task);

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
opener __real_perf_open, __wrap_perf_open;

static opener *const real_kernel = __real_perf_open;
static opener *kernel;

int __wrap_perf_open(struct perf_event_attr *attributes, pid_t task)
{
    return kernel(attributes, task);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static struct event encoded(const char *name)
{
    struct event event;
    assert_true(event_encode(name, &event, NULL));
    return event;
}

/* 0 where an event opens, or else the errno. */
static const struct refusal {
    int software, cycles, others, in_kernel;
    int paranoia, seccomp;
    const char *event, *cause;
} refusals[] =
    {
        {0, ENOENT, ENOENT, 0, 2, 0, "instructions", "no PMU"},
        {0, ENOENT, ENOENT, 0, 2, 2, "r00c0", "no PMU"},
        {0, 0, ENOENT, 0, 2, 0, "L1-dcache-stores", "this processor does not count it"},
        {0, 0, EINVAL, 0, 2, 0, "LLC-loads", "this processor does not count it"},
        {EACCES, EACCES, EACCES, EACCES, 4, 2, "cycles", "perf_event_paranoid is above 2"},
        {0, 0, 0, EACCES, 2, 0, "context-switches", "perf_event_paranoid below 2"},
        {0, 0, 0, EACCES, 3, 0, "cpu-migrations", "perf_event_paranoid below 2"},
        {EPERM, EPERM, EPERM, EPERM, 4, 2, "task-clock", "seccomp"},
        {ENOSYS, ENOSYS, ENOSYS, ENOSYS, 2, 2, "cycles", "seccomp"},
        {ENOSYS, ENOSYS, ENOSYS, ENOSYS, -1, 0, "cycles", "no perf_event_open"},
        {EACCES, EACCES, EACCES, EACCES, 1, 0, "cycles", "security policy"},
        {EMFILE, EMFILE, EMFILE, EMFILE, 2, 0, "cycles", "too many files"},
        {0, 0, 0, 0, 2, 0, "cycles", "could not be read"},
},
  *refusal;

static int refuse(struct perf_event_attr *attributes, pid_t task)
{
    (void)task;
    bool is_cycles = attributes->type == PERF_TYPE_HARDWARE && attributes->config == PERF_COUNT_HW_CPU_CYCLES;
    errno = !attributes->exclude_kernel              ? refusal->in_kernel
            : attributes->type == PERF_TYPE_SOFTWARE ? refusal->software
            : is_cycles                              ? refusal->cycles
                                                     : refusal->others;
    return errno ? -1 : memfd_create("empty", MFD_CLOEXEC);
}

static void each_refusal_names_its_cause(void **state)
{
    (void)state;
    kernel = refuse;
    for (refusal = refusals; refusal < refusals + COUNT_OF(refusals); refusal++) {
        tree_put("proc/sys/kernel/perf_event_paranoid", "%d\n", refusal->paranoia);
        tree_put("proc/self/status", "Name:\ttest\nSeccomp:\t%d\n", refusal->seccomp);
        struct event event = encoded(refusal->event);
        const char *reason = event_obstacle(&event);
        if (!reason || !strstr(reason, refusal->cause))
            fail_msg("%s: '%s' does not say '%s'", refusal->event, reason ? reason : "", refusal->cause);
    }
}

static void turns_are_scaled_and_said_to_be(void **state)
{
    (void)state;
    struct tally start = {500, 1000, 1000, NULL};
    struct quantity whole = tally_between(start, (struct tally){800, 2000, 2000, NULL});
    assert_true(whole.basis == BASIS_MEASURED && whole.value == 300);
    struct quantity quarter = tally_between(start, (struct tally){800, 2000, 1250, NULL});
    assert_true(quarter.basis == BASIS_ESTIMATED && quarter.value == 1200);
    struct quantity asleep = tally_between(start, start);
    assert_true(asleep.basis == BASIS_MEASURED && asleep.value == 0);
    struct quantity never = tally_between(start, (struct tally){500, 2000, 1000, NULL});
    assert_int_equal(never.basis, BASIS_ABSENT);
    uint64_t huge = UINT64_C(1) << 50;
    assert_true(tally_between((struct tally){0}, (struct tally){huge, huge, huge / 2, NULL}).value == 0x1p51);

    assert_true(counts_add(whole, whole).basis == BASIS_MEASURED && counts_add(whole, whole).value == 600);
    assert_int_equal(counts_add(whole, quarter).basis, BASIS_ESTIMATED);
    assert_ptr_equal(counts_add(whole, never).reason, never.reason);
    assert_ptr_equal(counts_add(never, whole).reason, never.reason);
}

/* A processor whose every event but stores is a page fault, which a test can cause in known numbers. */
static int count_faults(struct perf_event_attr *attributes, pid_t task)
{
    if (attributes->type == PERF_TYPE_HW_CACHE && attributes->config >> 8 == PERF_COUNT_HW_CACHE_OP_WRITE) {
        errno = ENOENT;
        return -1;
    }
    attributes->type = PERF_TYPE_SOFTWARE;
    attributes->config = PERF_COUNT_SW_PAGE_FAULTS;
    return real_kernel(attributes, task);
}

static void cause_faults(int count)
{
    size_t bytes = sysconf(_SC_PAGESIZE);
    volatile char *page = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < count; i++) {
        *page = 1;
        madvise((void *)page, bytes, MADV_DONTNEED);
    }
    munmap((void *)page, bytes);
}

static void each_thread_counts_its_own_work(void **state)
{
    (void)state;
    kernel = real_kernel;
    struct event faults = encoded("page-faults");
    if (event_obstacle(&faults)) {
        print_message("%s\n", event_obstacle(&faults));
        skip();
    }
    kernel = count_faults;
    enum { THREADS = 3 };
    struct thread_counters counters[THREADS];
    int team = 0;
#pragma omp parallel num_threads(THREADS)
    {
        int thread = omp_get_thread_num();
        thread_counters_open(&counters[thread]);
        cause_faults(500);
        thread_counters_mark(&counters[thread]);
        cause_faults(1000 * (thread + 1));
#pragma omp single
        team = omp_get_num_threads();
    }
    for (int thread = 0; thread < team; thread++) {
        struct quantity counts[COUNTED_COUNT];
        thread_counters_read(&counters[thread], counts);
        thread_counters_close(&counters[thread]);
        assert_non_null(strstr(counts[COUNTED_STORES].reason, "this processor"));
        for (int i = 0; i < COUNTED_COUNT; i++)
            if (i != COUNTED_STORES)
                assert_in_range(counts[i].value, 1000 * (thread + 1), 1000 * (thread + 1) + 200);
    }
}

static void this_machine_gives_a_count_or_a_reason(void **state)
{
    (void)state;
    kernel = real_kernel;
    struct thread_counters counters;
    struct quantity counts[COUNTED_COUNT];
    thread_counters_open(&counters);
    for (volatile int i = 0; i < 10000000; i++)
        continue;
    thread_counters_read(&counters, counts);
    thread_counters_close(&counters);
    for (int i = 0; i < COUNTED_COUNT; i++)
        assert_true(quantity_is_known(counts[i]) || strlen(counts[i].reason) > 0);
    assert_true(!quantity_is_known(counts[COUNTED_INSTRUCTIONS]) || counts[COUNTED_INSTRUCTIONS].value > 1e7);
}

static void names_are_encoded(void **state)
{
    (void)state;
    assert_int_equal(encoded("llc-load-misses").config, 0x10002);
    assert_true(encoded("r1a2B").type == PERF_TYPE_RAW && encoded("r1a2B").config == 0x1a2b);
    assert_true(encoded("cycles").in_user && !encoded("cycles").in_kernel);
    struct event event;
    struct error error;
    assert_false(event_encode("r12345678901234567", &event, &error));
    assert_false(event_encode("no-such-event", &event, &error));
    assert_non_null(strstr(error.message, "'no-such-event'"));
    if (error.code == ERROR_NOT_APPLICABLE) {
        assert_non_null(strstr(error.message, "no libpfm4"));
        return;
    }
    assert_true(encoded("perf::cs").in_kernel);
    assert_true(encoded("perf::cycles:k").in_kernel && !encoded("perf::cycles:k").in_user);
#ifdef __x86_64__
    /* Event 0xd1 with mask 0x20, and a response mask that needs the second register. */
    event = encoded("skl::MEM_LOAD_RETIRED:L3_MISS");
    assert_true(event.type == PERF_TYPE_RAW && (event.config & 0xffff) == 0x20d1 && !event.in_kernel);
    assert_int_not_equal(encoded("skl::OFFCORE_RESPONSE_0:ANY_REQUEST").config1, 0);
#endif
}

/* Each read finds 7 more. */
static int count_reads(struct perf_event_attr *attributes, pid_t task)
{
    assert_true(task == 1234 && attributes->inherit && attributes->disabled && attributes->enable_on_exec);
    int file = memfd_create("counter", MFD_CLOEXEC);
    for (uint64_t i = 1; i <= 2000; i++)
        assert_int_equal(pwrite(file, (uint64_t[]){7 * i, i, i}, 24, (off_t)(i - 1) * 24), 24);
    return file;
}

static void a_long_run_is_thinned_and_loses_nothing(void **state)
{
    (void)state;
    static struct recorder recorder;
    static struct observation run;
    kernel = count_reads;
    tree_put_zone("intel-rapl:0", "package-0", 0);
    struct event cycles = encoded("cycles");
    recorder_open(&recorder, &cycles, 1, 1234, 1);
    /* Ten watts for five hours, through many wraps and intervals longer than a wrap takes. */
    int seconds = 0;
    while (seconds < 18000) {
        seconds += (int)recorder_poll(&recorder, seconds);
        tree_put("sys/class/powercap/intel-rapl:0/energy_uj", "%d\n", seconds % 100 * 10000000);
    }
    recorder_finish(&recorder, seconds, &run);
    assert_in_range(run.interval_count, INTERVALS_MAX / 2, INTERVALS_MAX);
    assert_float_equal(run.joules.total.value, 10.0 * seconds, 0.1);
    double sum = 0;
    for (int i = 0; i < run.interval_count; i++) {
        double length = run.interval_ends[i] - (i > 0 ? run.interval_ends[i - 1] : 0);
        assert_true(length == 128 || i == run.interval_count - 1);
        assert_float_equal(run.joules.parts[i], 10 * length, 0.01);
        sum += run.events[0].counts.parts[i];
    }
    assert_true(sum > 7 * INTERVALS_MAX && sum == run.events[0].counts.total.value);
}

int main(void)
{
    setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
    const struct CMUnitTest tests[] = {
        IN_TREE(each_refusal_names_its_cause),
        cmocka_unit_test(turns_are_scaled_and_said_to_be),
        cmocka_unit_test(each_thread_counts_its_own_work),
        cmocka_unit_test(this_machine_gives_a_count_or_a_reason),
        cmocka_unit_test(names_are_encoded),
        IN_TREE(a_long_run_is_thinned_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
