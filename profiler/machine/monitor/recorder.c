#include "profiler/machine/monitor/recorder.h"

#include <math.h>

void recorder_open(struct recorder *recorder, const struct event *events, int event_count, pid_t child,
                   double interval_seconds)
{
    recorder->event_count = event_count;
    recorder->interval_seconds = interval_seconds;
    recorder->snapshot_count = 0;
    for (int i = 0; i < event_count; i++)
        recorder->counters[i] = counter_open_program(&events[i], child);
    energy_meter_open(&recorder->meter);
}

static void take_snapshot(struct recorder *recorder, double seconds)
{
    struct snapshot *snapshot = &recorder->snapshots[recorder->snapshot_count++];
    snapshot->seconds = seconds;
    snapshot->joules = energy_meter_read(&recorder->meter);
    for (int i = 0; i < recorder->event_count; i++)
        snapshot->tallies[i] = counter_read(&recorder->counters[i]);
}

static void thin_out(struct recorder *recorder)
{
    recorder->snapshot_count /= 2;
    for (int i = 0; i < recorder->snapshot_count; i++)
        recorder->snapshots[i] = recorder->snapshots[2 * i + 1];
    recorder->interval_seconds *= 2;
}

/* Snapshots keep to multiples of the interval, so that lateness does not add up. */
static double next_due(const struct recorder *recorder)
{
    double latest =
        recorder->snapshot_count > 0 ? recorder->snapshots[recorder->snapshot_count - 1].seconds : 0;
    return (floor(latest / recorder->interval_seconds + 1e-6) + 1) * recorder->interval_seconds;
}

double recorder_poll(struct recorder *recorder, double seconds)
{
    if (seconds >= next_due(recorder))
        take_snapshot(recorder, seconds);
    else
        energy_meter_read(&recorder->meter);
    if (recorder->snapshot_count == INTERVALS_MAX)
        thin_out(recorder);
    return fmin(next_due(recorder) - seconds, ENERGY_READ_SECONDS_MAX);
}

static double value_or_nan(struct quantity quantity)
{
    return quantity_is_known(quantity) ? quantity.value : NAN;
}

static void fill_event(const struct recorder *recorder, int index, struct observed_event *event)
{
    struct tally earlier = {0};
    for (int i = 0; i < recorder->snapshot_count; i++) {
        struct tally later = recorder->snapshots[i].tallies[index];
        event->counts.parts[i] = value_or_nan(tally_between(earlier, later));
        earlier = later;
    }
    event->counts.total = tally_between((struct tally){0}, earlier);
    event->counted_share = fmin(1, (double)earlier.running_ns / fmax(1, (double)earlier.enabled_ns));
    /* The kernel stops counting where exec raises privilege, and may do so before the first tick. */
    if (!earlier.reason && earlier.enabled_ns == 0)
        event->counts.total =
            quantity_absent("the kernel did not count this program, which may be privileged");
}

void recorder_finish(struct recorder *recorder, double seconds, struct observation *observation)
{
    take_snapshot(recorder, seconds);
    observation->seconds = seconds;
    observation->interval_count = recorder->snapshot_count;
    double joules = 0;
    for (int i = 0; i < recorder->snapshot_count; i++) {
        const struct snapshot *snapshot = &recorder->snapshots[i];
        observation->interval_ends[i] = snapshot->seconds;
        observation->joules.total = snapshot->joules;
        observation->joules.parts[i] = value_or_nan(snapshot->joules) - joules;
        joules = quantity_is_known(snapshot->joules) ? snapshot->joules.value : joules;
    }
    energy_meter_close(&recorder->meter);
    for (int i = 0; i < recorder->event_count; i++) {
        fill_event(recorder, i, &observation->events[i]);
        counter_close(&recorder->counters[i]);
    }
}
