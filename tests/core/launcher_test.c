/* What a rank makes of its launcher. */
#include "profiler/core/host/launcher.h"

#include "kernels/base/numbers.h"
#include "profiler/core/host/cgroup.h"
#include "profiler/core/host/share.h"
#include "tests/support/draw.h"

#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static int clear_variables(void **state)
{
    (void)state;
    return clearenv();
}

static void each_launcher_is_heard_and_the_innermost_counts(void **state)
{
    (void)state;
    static const char *const outermost_first[] = {"SLURM_STEP_TASKS_PER_NODE",  "PALS_LOCAL_SIZE",
                                                  "MV2_COMM_WORLD_LOCAL_SIZE",  "MPI_LOCALNRANKS",
                                                  "OMPI_COMM_WORLD_LOCAL_SIZE", "LOCAL_WORLD_SIZE"};
    assert_int_equal(launcher_ranks(), 1);
    for (size_t i = 0; i < COUNT_OF(outermost_first); i++) {
        setenv(outermost_first[i], "nonsense", 1);
        assert_int_equal(launcher_ranks(), i + 1);
        setenv(outermost_first[i], (char[]){(char)('2' + i), '\0'}, 1);
        assert_int_equal(launcher_ranks(), i + 2);
    }
}

static void slurm_is_read_for_this_node(void **state)
{
    (void)state;
    const struct {
        const char *counts, *node;
        int ranks;
    } cases[] = {{"2(x3),1", "0", 2},
                 {"2(x3),1", "2", 2},
                 {"2(x3),1", "3", 1},
                 {"1,64(x10),7,5(x2)", "10", 64},
                 {"1,64(x10),7,5(x2)", "11", 7},
                 {"1,64(x10),7,5(x2)", "13", 5},
                 {"4,8", "2", 1},
                 {"4,8", "-1", 1},
                 {"", "0", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("SLURM_STEP_TASKS_PER_NODE", cases[i].counts, 1);
        setenv("SLURM_NODEID", cases[i].node, 1);
        assert_int_equal(launcher_ranks(), cases[i].ranks);
    }
    setenv("SLURM_STEP_TASKS_PER_NODE", "8", 1);
    assert_int_equal(launcher_ranks(), 8);
    setenv("SLURM_PTY_PORT", "40000", 1);
    assert_int_equal(launcher_ranks(), 1);
}

static void any_text_gives_a_usable_count(void **state)
{
    (void)state;
    static const char *const pieces[] = {"0", "3", "-", ",", "(x", "(", ")", " ", "9223372036854775807"};
    uint64_t seed = 1;
    for (int trial = 0; trial < 5000; trial++) {
        char text[256] = "";
        for (char *end = text; end < text + 200 && draw_between(&seed, 0, 9) > 0;)
            end = stpcpy(end, pieces[draw_between(&seed, 0, COUNT_OF(pieces) - 1)]);
        setenv(trial % 4 ? "SLURM_STEP_TASKS_PER_NODE" : "SLURM_NODEID", text, 1);
        assert_in_range(launcher_ranks(), 1, 4096);
    }
}

static void ranks_share_the_domain_that_they_are_bound_to(void **state)
{
    (void)state;
    const struct {
        int ranks, cpus, launcher_cpus, sharing;
    } cases[] = {
        {8, 32, 32, 8}, /* unbound */
        {2, 16, 32, 1}, /* a socket each */
        {4, 4, 32, 1},  /* four cores each, and some to spare */
        {8, 16, 32, 4}, /* four to a socket */
        {3, 16, 32, 2}, /* two on one socket */
        {5, 12, 16, 1}, /* one with more than the others */
        {2, 32, 1, 2},  /* a launcher whose own thread is pinned */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(ranks_sharing(cases[i].ranks, cases[i].cpus, cases[i].launcher_cpus),
                         cases[i].sharing);
}

static char *program;

/* This process is the launcher, and starts a script that starts the rank, both on one CPU. */
static void a_bound_rank_looks_past_its_script_to_the_launcher(void **state)
{
    (void)state;
    cpu_set_t cpus;
    assert_int_equal(sched_getaffinity(0, sizeof cpus, &cpus), 0);
    if (CPU_COUNT(&cpus) < 2) {
        print_message("# this job has one CPU\n");
        skip();
    }
    CPU_ZERO(&cpus);
    CPU_SET(sched_getcpu(), &cpus);
    pid_t script = fork();
    if (script == 0) {
        sched_setaffinity(0, sizeof cpus, &cpus);
        execle("/bin/sh", "sh", "-c", "\"$0\" rank; exit", program, NULL,
               (char *[]){"PALS_LOCAL_SIZE=2", NULL});
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(script, &status, 0), script);
    assert_int_equal(WEXITSTATUS(status), 10 + 1);
}

static int threads_under(struct cpu_division division)
{
    struct share share;
    share_assume_division(division);
    share_detect(&share, 0);
    share_assume_division((struct cpu_division){0});
    return share.threads;
}

static void ranks_that_have_asked_each_other_need_no_estimate(void **state)
{
    (void)state;
    int alone = threads_under((struct cpu_division){0});
    if (alone < 2 || cgroup_read_limits("").cpus < INT64_MAX) {
        print_message("# this job has one CPU, or a quota\n");
        skip();
    }
    assert_int_equal(threads_under((struct cpu_division){.ranks = 2, .cpus = 1}), 1);
    setenv("PALS_LOCAL_SIZE", "4096", 1);
    assert_int_equal(threads_under((struct cpu_division){.ranks = 4096, .cpus = 2}), 2);
    assert_int_equal(threads_under((struct cpu_division){.ranks = 4095, .cpus = 2}),
                     min64(2, threads_under((struct cpu_division){0})));
}

static void lists_of_cpus_read_back_and_any_text_is_safe(void **state)
{
    (void)state;
    struct cpus cpus, again;
    char text[12], list[CPU_LIST_BYTES];
    assert_true(cpus_parse("8,0-2,3,8191", &cpus));
    cpus_list(&cpus, list);
    assert_string_equal(list, "0-3,8,8191");
    static const char *const faulty[] = {"",   "1,", "3-1", "-1", "1-", "8192", "0-99999999999999999999",
                                         "1 2"};
    for (size_t i = 0; i < COUNT_OF(faulty); i++)
        assert_false(cpus_parse(faulty[i], &cpus));
    for (uint64_t seed = 1, round = 0; round < 2000; round++) {
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = "0123456789,,--x"[i + 1 < sizeof text ? draw_between(&seed, 0, 15) : 15];
        cpus_parse(text, &cpus);
        cpus_list(&cpus, list);
        assert_int_equal(cpus_parse(list, &again), cpus_count(&cpus) > 0);
        assert_memory_equal(&again, &cpus, sizeof cpus);
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return 10 + launcher_ranks_sharing(1);
    program = argv[0];
    cmocka_set_message_output(CM_OUTPUT_TAP); /* the variable that asks for it is cleared */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_launcher_is_heard_and_the_innermost_counts, clear_variables),
        cmocka_unit_test_setup(slurm_is_read_for_this_node, clear_variables),
        cmocka_unit_test_setup(any_text_gives_a_usable_count, clear_variables),
        cmocka_unit_test(ranks_share_the_domain_that_they_are_bound_to),
        cmocka_unit_test(a_bound_rank_looks_past_its_script_to_the_launcher),
        cmocka_unit_test_setup(ranks_that_have_asked_each_other_need_no_estimate, clear_variables),
        cmocka_unit_test(lists_of_cpus_read_back_and_any_text_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
