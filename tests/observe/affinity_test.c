/* Placements on machines that hwloc imagines. */
#include "kernels/base/numbers.h"
#include "profiler/machine/monitor/affinity.h"
#include "tests/observe/system_tree.h"

#include <stdio.h>
#include <string.h>

/* Sockets of four cores. Siblings are numbered 8 apart, as Linux does on x86-64, or next to each other. */
#define APART "pack:2 numa:1 l3:2 core:2 pu:2(indexes=0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15)"
#define ADJACENT "pack:2 numa:1 core:4 pu:2"
#define TWO_MEMORIES "pack:2 [numa] [numa] core:2 pu:2"
#define LARGE "pack:2 numa:4 core:8 pu:4"

static const struct example {
    const char *machine, *allowed, *text;
    const char *outcome; /* the CPUs, or a part of the error */
} placed[] =
    {
        {APART, "0-15", "compact 4", "0 8 1 9"},
        {APART, "0-15", "balanced 4", "0 1 2 3"},
        {APART, "0-15", "numa compact 4", "0 8 4 12"},
        {APART, "0-15", "numa balanced 4", "0 1 4 5"},
        {APART, "0-15", "numa balanced 3", "0 1 4"},
        {APART, "0-15", "balanced 10", "0 1 2 3 4 5 6 7 8 9"},
        {APART, "0-15", " NUMA\tCompact  2 ", "0 4"},
        {ADJACENT, "0-15", "compact 4", "0 1 2 3"},
        {ADJACENT, "0-15", "balanced 5", "0 2 4 6 8"},
        {ADJACENT, "0-15", "numa compact 4", "0 1 8 9"},
        {ADJACENT, "1-3,9", "balanced 4", "1 2 9 3"},
        {ADJACENT, "0,8-15", "numa balanced 4", "0 8 10 12"},
        {ADJACENT, "8-15", "numa compact 2", "8 9"},
        {TWO_MEMORIES, "0-7", "numa balanced 4", "0 2 4 6"},
        {"pu:4", "0-3", "numa balanced 3", "0 1 2"},
        {LARGE, "0-255", "numa balanced 8", "0 32 64 96 128 160 192 224"},
        {APART, "0-15", "9, 2-4,0", "9 2 3 4 0"},
        {APART, "0-15", "S0:0-1@S1:0,4", "0 1 4 12"},
        {APART, "0-15", "M1:1@C1:0-2@N:15", "5 2 3 10 15"},
        {APART, "2-15", "N:0", "8"},
},
  refused[] = {
      {APART, "0-15", "balanced 17", "needs 17 CPUs, but this job may use only 16"},
      {APART, "0-2", "numa compact 4", "needs 4 CPUs, but this job may use only 3"},
      {APART, "0-3", "2-5", "CPU 4 is not among those that this job may use: 0-3"},
      {APART, "0-15", "0-999999999", "CPU 16 is not among"},
      {APART, "0-15", "1,0-2", "names CPU 1 twice"},
      {APART, "0-15", "S2:0", "names Package 2, which this machine lacks"},
      {APART, "0-3", "S1:0", "has 0 CPUs"},
};

static bool place(const struct example *example, struct error *outcome)
{
    static struct pinning pinning;
    hwloc_topology_t topology;
    hwloc_topology_init(&topology);
    assert_int_equal(hwloc_topology_set_synthetic(topology, example->machine), 0);
    assert_int_equal(hwloc_topology_load(topology), 0);
    hwloc_cpuset_t allowed = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(allowed, example->allowed);
    bool succeeded = affinity_place(topology, allowed, example->text, &pinning, outcome);
    for (int i = 0, used = 0; succeeded && i < pinning.count; i++)
        used += snprintf(outcome->message + used, sizeof outcome->message - used, "%s%d", i ? " " : "",
                         pinning.cpus[i]);
    hwloc_bitmap_free(allowed);
    hwloc_topology_destroy(topology);
    return succeeded;
}

static void policies_choose_these_cpus(void **state)
{
    (void)state;
    struct error outcome;
    for (const struct example *example = placed; example < placed + COUNT_OF(placed); example++)
        if (!place(example, &outcome) || strcmp(outcome.message, example->outcome) != 0)
            fail_msg("'%s' on %s gave %s", example->text, example->machine, outcome.message);
}

static void what_cannot_be_had_is_refused(void **state)
{
    (void)state;
    struct error outcome;
    for (const struct example *example = refused; example < refused + COUNT_OF(refused); example++)
        if (place(example, &outcome) || !strstr(outcome.message, example->outcome))
            fail_msg("'%s' gave %s", example->text, outcome.message);
}

static void nonsense_is_quoted_back(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "",       "balanced",  "balanced 0", "balanced -1", "compact 2 x", "compact 1.5",
        "numa 4", "scatter 4", "3-1",        "0,",          "0-",          "S:0",
        "S0",     "0@",        "0 1",        "99999999999"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct error outcome;
        char quoted[64];
        snprintf(quoted, sizeof quoted, "not '%s'", texts[i]);
        assert_false(place(&(struct example){APART, "0-15", texts[i], ""}, &outcome));
        assert_non_null(strstr(outcome.message, quoted));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(policies_choose_these_cpus),
        cmocka_unit_test(what_cannot_be_had_is_refused),
        cmocka_unit_test(nonsense_is_quoted_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
