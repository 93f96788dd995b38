/* Measured explanations, on stand-in counters and an energy meter that advance with each multiply. */
#include "profiler/explain/explanation.h"
#include "profiler/machine/counters/energy.h"
#include "profiler/machine/probe/speeds.h"
#include "tests/explain/built.h"

#include <omp.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static struct {
    uint64_t rates[COUNTED_COUNT]; /* for each multiply on thread 0; the next counts twice as many. 0: none */
    double joules;                 /* for each multiply; 0: no meter */
    bool disturbed;                /* the read bandwidth comes out far too low */
} hardware;

static _Atomic uint64_t multiplies;
static _Atomic int open_counters;
static uint64_t metered_from;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names.
__typeof__(kernel_apply) __real_kernel_apply, __wrap_kernel_apply;
__typeof__(counter_open_thread) __wrap_counter_open_thread;
__typeof__(counter_read) __wrap_counter_read;
__typeof__(counter_close) __wrap_counter_close;
__typeof__(energy_meter_open) __wrap_energy_meter_open;
__typeof__(energy_meter_read) __wrap_energy_meter_read;
__typeof__(bandwidth_measure) __real_bandwidth_measure, __wrap_bandwidth_measure;

bool __wrap_bandwidth_measure(int64_t bytes, int threads, double seconds, double *bytes_per_second,
                              struct error *error)
{
    *bytes_per_second = 1;
    return hardware.disturbed || __real_bandwidth_measure(bytes, threads, seconds, bytes_per_second, error);
}

bool __wrap_kernel_apply(struct kernel *kernel, const void *operands)
{
    multiplies++;
    return __real_kernel_apply(kernel, operands);
}

/* A thread opens its events in order. The counter's file is its rate. */
struct counter __wrap_counter_open_thread(const struct event *event)
{
    (void)event;
    static _Thread_local unsigned opened;
    int rate = (int)hardware.rates[opened++ % COUNTED_COUNT] * (1 + omp_get_thread_num());
    open_counters++;
    return rate ? (struct counter){rate, NULL} : (struct counter){-1, "no such counter"};
}

struct tally __wrap_counter_read(const struct counter *counter)
{
    return (struct tally){multiplies * counter->file, multiplies, multiplies, counter->reason};
}

void __wrap_counter_close(struct counter *counter)
{
    (void)counter;
    open_counters--;
}

void __wrap_energy_meter_open(struct energy_meter *meter)
{
    *meter = (struct energy_meter){.reason = hardware.joules > 0 ? NULL : "no meter"};
    metered_from = multiplies;
}

struct quantity __wrap_energy_meter_read(struct energy_meter *meter)
{
    return meter->reason ? quantity_absent(meter->reason)
                         : quantity_of((double)(multiplies - metered_from) * hardware.joules, BASIS_MEASURED);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Of 32,000 operations. */
static json_t *measure(int threads, int64_t max_extra_bytes)
{
    struct built built;
    struct twin twin = {0};
    struct advice advice;
    struct error error;
    assert_true(built_create(&built, BUILD_BAND, 1000, VALUE_F64, threads, &error));
    assert_true(twin_of_host(&twin, &error));
    advice_rank(&built.request, &twin.machine, NULL, NULL, 0, &advice);
    built.request.max_extra_bytes = max_extra_bytes;
    struct speed_inquiry inquiry = {&built.a, &built.request, &twin, &advice, NULL, true};
    struct explanation *explanation = explain_matrix(&inquiry, &error);
    assert_non_null(explanation);
    json_t *json = explanation_to_json(explanation);
    free(explanation);
    twin_free(&twin);
    arena_release(&built.memory);
    assert_int_equal(open_counters, 0);
    return json;
}

/* By a path such as "counters.events.0". */
static json_t *at(json_t *json, const char *path)
{
    for (const char *step = path; *step; step += strcspn(step, "."), step += *step == '.')
        json = json_is_array(json) ? json_array_get(json, strtoul(step, NULL, 10))
                                   : json_object_getn(json, step, strcspn(step, "."));
    assert_non_null(json);
    return json;
}

static void assert_quantity(json_t *json, const char *path, double value, enum basis basis)
{
    struct quantity quantity = quantity_from_json(at(json, path));
    assert_int_equal(quantity.basis, basis);
    assert_float_equal(quantity.value / value, 1, 1e-6);
}

static void assert_text(json_t *json, const char *path, const char *text)
{
    assert_string_equal(json_string_value(at(json, path)), text);
}

static void counters_and_energy_are_for_one_multiply(void **state)
{
    (void)state;
    hardware = (__typeof__(hardware)){{1200, 400, 250, 50, 7}, 1e-5, false};
    json_t *json = measure(1, 0);
    assert_text(json, "counters.basis", "measured");
    assert_quantity(json, "counters.events.4.total", 7, BASIS_MEASURED);
    assert_true(json_is_integer(at(json, "counters.events.0.total.value")));
    assert_int_equal(json_integer_value(at(json, "counters.events.0.threads.0")), 1200);
    assert_int_equal(json_integer_value(at(json, "operations")), 32000);
    assert_quantity(json, "rooflines.mansard.points.0.x", 900.0 / 300, BASIS_MEASURED);
    assert_quantity(json, "rooflines.mansard.points.0.y", 3, BASIS_MEASURED);
    assert_quantity(json, "energy.joules", 1e-5, BASIS_MEASURED);
    assert_quantity(json, "energy.flops_per_joule", 3.2e9, BASIS_MEASURED);
    json_decref(json);
}

static void each_thread_has_its_counts(void **state)
{
    (void)state;
    if (omp_get_num_procs() < 2 || omp_get_thread_limit() < 2) {
        print_message("a second CPU is needed\n");
        skip();
    }
    /* As on a processor whose loads include the stores, and that counts no cycles. */
    hardware = (__typeof__(hardware)){{1200, 0, 400}, 0, false};
    json_t *json = measure(2, 0);
    assert_quantity(json, "counters.events.0.total", 3600, BASIS_MEASURED);
    assert_float_equal(json_number_value(at(json, "counters.events.0.threads.1")), 2400, 1e-3);
    assert_text(json, "counters.events.3.total.reason", "no such counter");
    assert_int_equal(json_array_size(at(json, "counters.events.3.threads")), 0);
    assert_quantity(json, "rooflines.mansard.points.0.x", 2, BASIS_MEASURED);
    assert_text(json, "rooflines.mansard.points.0.y.basis", "estimated");
    json_decref(json);
}

static void what_is_missing_is_absent_and_not_zero(void **state)
{
    (void)state;
    hardware = (__typeof__(hardware)){0};
    json_t *json = measure(1, 1);
    assert_text(json, "counters.reason", "no such counter");
    assert_true(json_is_null(at(json, "energy.watts.value")));
    assert_text(json, "energy.flops_per_joule.reason", "no meter");
    assert_text(json, "rooflines.mansard.points.0.x.basis", "estimated");
    assert_text(json, "rooflines.cache_aware.points.0.y.basis", "measured");
    /* The advised kernel converts, and had no memory to do so. */
    assert_text(json, "kernels.1.memory_efficiency.reason", "its format does not fit in memory");
    assert_true(json_array_size(at(json, "rooflines.mansard.points")) < json_array_size(at(json, "kernels")));
    json_decref(json);
}

static void no_kernel_is_more_efficient_than_can_be(void **state)
{
    (void)state;
    hardware = (__typeof__(hardware)){.disturbed = true};
    json_t *json = measure(1, 0), *kernels = at(json, "kernels");
    for (size_t i = 0; i < json_array_size(kernels); i++)
        assert_true(json_number_value(at(json_array_get(kernels, i), "memory_efficiency.value")) < 1 + 1e-9);
    /* Fewer bytes stream no slower. */
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        json_t *kernel = json_array_get(kernels, i);
        if (json_integer_value(at(kernel, "traffic_bytes.value")) <
            json_integer_value(at(json, "bounds.traffic_bytes")))
            assert_true(json_number_value(at(kernel, "peak_flops_per_second.value")) >
                        json_number_value(at(kernels, "0.peak_flops_per_second.value")));
    }
    assert_true(json_number_value(at(kernels, "0.memory_efficiency.value")) <
                json_number_value(at(json, "verdict.bandwidth_share")) + 1e-9);
    json_decref(json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_and_energy_are_for_one_multiply),
        cmocka_unit_test(each_thread_has_its_counts),
        cmocka_unit_test(what_is_missing_is_absent_and_not_zero),
        cmocka_unit_test(no_kernel_is_more_efficient_than_can_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
