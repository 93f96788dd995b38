#include "profiler/cluster/exchange/model.h"

#include "kernels/base/arena.h"

#include <math.h>
#include <stdlib.h>

/* A rank that has messages to receive at the level in hand. Any other would sort first in equation 1, with a
 * time of 0, and change nothing for the rest. */
struct receiver {
    struct seat group; /* those of one group share a bandwidth */
    int rank, message_count;
    double bytes;                   /* V */
    const struct message *messages; /* by rising size */
};

struct level_work {
    const struct link *link;
    struct message *messages;
    struct receiver *receivers;
    double *done_seconds; /* of each rank: when all that it receives and sends has arrived, less latency */
    struct exchange_time *times;
};

static int sign_of(double difference)
{
    return (difference > 0) - (difference < 0);
}

static int compare_messages(const void *left, const void *right)
{
    const struct message *first = left, *second = right;
    return first->to != second->to ? first->to - second->to : sign_of((double)(first->bytes - second->bytes));
}

static int compare_groups(struct seat first, struct seat second)
{
    return first.node != second.node ? first.node - second.node : first.socket - second.socket;
}

static int compare_receivers(const void *left, const void *right)
{
    const struct receiver *first = left, *second = right;
    int order = compare_groups(first->group, second->group);
    return order ? order : sign_of(first->bytes - second->bytes);
}

/* Sorted by group, and then by volume. Returns how many. */
static int find_receivers(const struct exchange *exchange, enum link_level level,
                          const struct level_work *work)
{
    int64_t message_count = 0;
    for (const struct message *m = exchange->messages; m < exchange->messages + exchange->message_count; m++)
        if (level_between(exchange->seats[m->from], exchange->seats[m->to]) == level)
            work->messages[message_count++] = *m;
    qsort(work->messages, message_count, sizeof *work->messages, compare_messages);
    int count = 0;
    for (const struct message *m = work->messages; m < work->messages + message_count; m++) {
        struct seat seat = exchange->seats[m->to];
        if (m == work->messages || m->to != m[-1].to)
            work->receivers[count++] =
                (struct receiver){.group = {seat.node, level == LINK_BETWEEN_NODES ? 0 : seat.socket},
                                  .rank = m->to,
                                  .messages = m};
        work->receivers[count - 1].message_count++;
        work->receivers[count - 1].bytes += (double)m->bytes;
    }
    qsort(work->receivers, count, sizeof *work->receivers, compare_receivers);
    return count;
}

/* Equation 3: t_j = t_{j-1} + (M - j) (R_j - R_{j-1}) / V x t_recv is when message j arrives. The last
 * arrives at t_recv. Its sender is busy until then, which is the maximum in equation 2. */
static void deliver(const struct level_work *work, const struct receiver *receiver, double receive_seconds)
{
    double seconds = 0;
    int64_t bytes_before = 0;
    for (int j = 0; j < receiver->message_count; j++) {
        const struct message *message = &receiver->messages[j];
        seconds += (receiver->message_count - j) * (double)(message->bytes - bytes_before) / receiver->bytes *
                   receive_seconds;
        bytes_before = message->bytes;
        work->done_seconds[message->from] = fmax(work->done_seconds[message->from], seconds);
    }
    work->done_seconds[receiver->rank] = fmax(work->done_seconds[receiver->rank], receive_seconds);
}

/* Equation 1: t_i = t_{i-1} + (N - i) (V_i - V_{i-1}) / BW(N - i).
 * Max-rate: T_i = M_i tau + N V_i / min(BW_max, N BW(1)). */
static void time_group(const struct level_work *work, const struct receiver *group, int count)
{
    const struct link *link = work->link;
    double max_rate = fmin(link_peak_bandwidth(link), count * link_bandwidth(link, 1));
    double seconds = 0;
    for (int i = 0; i < count; i++) {
        seconds +=
            (count - i) * (group[i].bytes - (i ? group[i - 1].bytes : 0)) / link_bandwidth(link, count - i);
        deliver(work, &group[i], seconds);
        double latency = group[i].message_count * link->latency_seconds.value;
        work->times[group[i].rank].staircase_seconds += latency;
        work->times[group[i].rank].max_rate_seconds += latency + count * group[i].bytes / max_rate;
    }
}

static void add_level(const struct exchange *exchange, enum link_level level, const struct level_work *work)
{
    int count = find_receivers(exchange, level, work);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_groups(work->receivers[first].group, work->receivers[end].group) == 0)
            end++;
        time_group(work, work->receivers + first, end - first);
    }
    for (int rank = 0; rank < exchange->ranks; rank++) {
        work->times[rank].staircase_seconds += work->done_seconds[rank];
        work->done_seconds[rank] = 0;
    }
}

bool exchange_predict(const struct exchange *exchange, const struct links *links, struct exchange_time *times,
                      struct error *error)
{
    for (int rank = 0; rank < exchange->ranks; rank++)
        times[rank] = (struct exchange_time){0};
    if (exchange->message_count == 0)
        return true;
    struct arena scratch = {0};
    struct level_work work = {.messages =
                                  arena_alloc(&scratch, exchange->message_count, sizeof *work.messages),
                              .receivers = arena_alloc(&scratch, exchange->ranks, sizeof *work.receivers),
                              .done_seconds = arena_alloc(&scratch, exchange->ranks, sizeof(double)),
                              .times = times};
    bool has_room = work.messages && work.receivers && work.done_seconds;
    for (enum link_level level = 0; has_room && level < LINK_LEVELS; level++) {
        work.link = &links->levels[level];
        add_level(exchange, level, &work);
    }
    arena_release(&scratch);
    return has_room || FAIL(error, ERROR_NO_MEMORY, "out of memory for the messages");
}

double exchange_packing_seconds(int64_t entries, double cycle_seconds)
{
    static const double cycles_per_entry = 3;
    return (double)entries * cycles_per_entry * cycle_seconds;
}

struct exchange_time exchange_slowest(const struct exchange_time *times, int ranks)
{
    struct exchange_time slowest = {0};
    for (int rank = 0; rank < ranks; rank++) {
        slowest.staircase_seconds = fmax(slowest.staircase_seconds, times[rank].staircase_seconds);
        slowest.max_rate_seconds = fmax(slowest.max_rate_seconds, times[rank].max_rate_seconds);
    }
    return slowest;
}
