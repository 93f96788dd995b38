#include "profiler/machine/counters/thread_counters.h"

const char *const counted_names[COUNTED_COUNT] = {"instructions", "cycles", "loads", "stores",
                                                  "cache_misses"};

static const char *const event_names[COUNTED_COUNT] = {"instructions", "cycles", "L1-dcache-loads",
                                                       "L1-dcache-stores", "cache-misses"};

/* They are not grouped: a group too large for the hardware, which may have lent a counter to the watchdog,
 * would never run at all. */
void thread_counters_open(struct thread_counters *counters)
{
    for (int i = 0; i < COUNTED_COUNT; i++) {
        struct event event = {0};
        event_encode(event_names[i], &event, NULL);
        counters->counters[i] = counter_open_thread(&event);
    }
    thread_counters_mark(counters);
}

void thread_counters_mark(struct thread_counters *counters)
{
    for (int i = 0; i < COUNTED_COUNT; i++)
        counters->marks[i] = counter_read(&counters->counters[i]);
}

void thread_counters_read(const struct thread_counters *counters, struct quantity counts[COUNTED_COUNT])
{
    for (int i = 0; i < COUNTED_COUNT; i++)
        counts[i] = tally_between(counters->marks[i], counter_read(&counters->counters[i]));
}

void thread_counters_close(struct thread_counters *counters)
{
    for (int i = 0; i < COUNTED_COUNT; i++)
        counter_close(&counters->counters[i]);
}

struct quantity counts_add(struct quantity a, struct quantity b)
{
    if (!quantity_is_known(a) || !quantity_is_known(b))
        return quantity_is_known(a) ? b : a;
    return quantity_of(a.value + b.value, a.basis == b.basis ? a.basis : BASIS_ESTIMATED);
}
