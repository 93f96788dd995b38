#include "profiler/machine/counters/counter.h"

#include "profiler/core/host/system_file.h"
#include "profiler/machine/counters/perf_call.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static int open_event(const struct event *event, pid_t child)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = event->type,
        .config = event->config,
        .config1 = event->config1,
        .config2 = event->config2,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_user = !event->in_user,
        .exclude_kernel = !event->in_kernel,
        .exclude_hv = 1,
        .disabled = child != 0,
        .enable_on_exec = child != 0,
        .inherit = child != 0,
    };
    return perf_open(&attributes, child);
}

static bool opens(uint32_t type, uint64_t config)
{
    int file = open_event(&(struct event){.type = type, .config = config, .in_user = true}, 0);
    if (file >= 0)
        close(file);
    return file >= 0;
}

static bool is_under_seccomp(void)
{
    char status[8192];
    system_file_read(system_root(), "proc/self/status", status, sizeof status);
    return strstr(status, "\nSeccomp:\t2");
}

/* The kernel's own refusal is EACCES. Filters answer EPERM or ENOSYS, and to every event alike. */
static const char *explain_refusal(const struct event *event, int code)
{
    if (code != EACCES && is_under_seccomp() && !opens(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK))
        return "a seccomp filter, such as a container's or a service's, forbids perf_event_open";
    if (code == ENOSYS)
        return "this kernel has no perf_event_open";
    int64_t paranoia = system_file_number(system_root(), "proc/sys/kernel/perf_event_paranoid");
    if (paranoia > 2 && !opens(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK))
        return "kernel.perf_event_paranoid is above 2, which forbids counting without privilege";
    if (paranoia > 1 && event->in_kernel)
        return "it is counted in the kernel, which needs kernel.perf_event_paranoid below 2, or CAP_PERFMON";
    return "the system's security policy forbids counting it";
}

static const char *explain_failure(const struct event *event, int code)
{
    switch (code) {
    case EACCES:
    case EPERM:
    case ENOSYS:
        return explain_refusal(event, code);
    case EMFILE:
    case ENFILE:
        return "too many files are open; each counter needs one";
    case ENOMEM:
        return "the kernel had no memory for the counter";
    case EBUSY:
        return "another program has the counters to itself";
    case ESRCH:
        return "the program ended before it could be counted";
    default:
        break;
    }
    if (event->type == PERF_TYPE_SOFTWARE || event->type == PERF_TYPE_TRACEPOINT)
        return "this kernel does not count it";
    if (!opens(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES) &&
        !opens(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS))
        return "the kernel has no hardware counters (no PMU), as in many virtual machines";
    return "this processor does not count it for a single program";
}

struct counter counter_open_program(const struct event *event, pid_t child)
{
    int file = open_event(event, child);
    return (struct counter){.file = file, .reason = file < 0 ? explain_failure(event, errno) : NULL};
}

struct counter counter_open_thread(const struct event *event)
{
    return counter_open_program(event, 0);
}

struct tally counter_read(const struct counter *counter)
{
    uint64_t values[3];
    if (counter->file < 0)
        return (struct tally){.reason = counter->reason};
    if (TEMP_FAILURE_RETRY(read(counter->file, values, sizeof values)) != sizeof values)
        return (struct tally){.reason = "the counter opened but could not be read"};
    return (struct tally){.count = values[0], .enabled_ns = values[1], .running_ns = values[2]};
}

void counter_close(struct counter *counter)
{
    if (counter->file >= 0)
        close(counter->file);
    *counter = (struct counter){.file = -1, .reason = "the counter is closed"};
}

/* A total over threads is not read in one instant, so it can step back a little when one of them ends. */
static double growth(uint64_t earlier, uint64_t later)
{
    return later > earlier ? (double)(later - earlier) : 0;
}

struct quantity tally_between(struct tally earlier, struct tally later)
{
    if (earlier.reason || later.reason)
        return quantity_absent(earlier.reason ? earlier.reason : later.reason);
    double count = growth(earlier.count, later.count);
    double enabled = growth(earlier.enabled_ns, later.enabled_ns);
    double running = growth(earlier.running_ns, later.running_ns);
    if (running >= enabled)
        return quantity_of(count, BASIS_MEASURED);
    if (running == 0)
        return quantity_absent("it never had a turn on the hardware's counters");
    return quantity_of(round(count * enabled / running), BASIS_ESTIMATED);
}

const char *event_obstacle(const struct event *event)
{
    struct counter counter = counter_open_thread(event);
    struct tally tally = counter_read(&counter);
    counter_close(&counter);
    return tally.reason;
}
