/* Machines larger than any at hand, as hwloc imagines them. */
#include "kernels/base/numbers.h"
#include "profiler/machine/probe/probe.h"
#include "tests/daemon/example.h"

#define TWO_SOCKETS "pack:2 numa:1 l3:2(size=32000000) l2:4(size=1000000) l1d:1(size=48000) core:1 pu:2"

static struct error error;

static void layout_is_counted(void **state)
{
    (void)state;
    struct topology topology;
    assert_true(topology_load(&topology, TWO_SOCKETS, &error));
    char key[MACHINE_KEY_BYTES];
    topology_key(&topology, 1U << ISA_PORTABLE | 1U << ISA_AVX2, key);
    assert_string_equal(key, "unknown processor; portable avx2; packages=2 numa=2 cores=16 cpus=32 "
                             "L1=48000/2 L2=1000000/2 L3=32000000/8");
    struct twin twin;
    assert_false(probe_run(&topology, &(struct probe_plan){0}, &twin, &error));
    assert_string_equal(error.message, "hwloc was told to describe a machine other than this one");
    topology_free(&topology);
}

static void lists_span_domains(void **state)
{
    (void)state;
    static const struct {
        const char *cpus;
        struct domain_count span;
    } cases[] = {
        {"0", {1, 1}},
        {"0-7", {1, 1}},
        {"7-8", {2, 1}},
        {"0,31", {2, 2}},
        {"16-99999999999999999999", {2, 1}},
        {"", {4, 2}},
        {"900", {4, 2}},
        {"9-2", {4, 2}},
        {"-,-", {4, 2}},
        {"3,5--9", {1, 1}},
    };
    struct topology topology;
    assert_true(topology_load(&topology, TWO_SOCKETS, &error));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct domain_count span = topology_span(&topology, cases[i].cpus);
        if (span.cache_domains != cases[i].span.cache_domains ||
            span.numa_domains != cases[i].span.numa_domains)
            fail_msg("\"%s\" spans %d caches and %d nodes", cases[i].cpus, span.cache_domains,
                     span.numa_domains);
    }
    topology_free(&topology);
}

static void caches_may_be_unknown(void **state)
{
    (void)state;
    struct topology topology;
    assert_true(topology_load(&topology, "core:4 pu:1", &error));
    assert_int_equal(topology.cache_count, 0);
    assert_int_equal(topology_span(&topology, "0-3").cache_domains, 1);
    topology_free(&topology);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_is_counted),
        cmocka_unit_test(lists_span_domains),
        cmocka_unit_test(caches_may_be_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
