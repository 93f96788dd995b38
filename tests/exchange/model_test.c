/* The staircase and max-rate models, against worked cases. SparCity's own example is a figure without
 * its data, so it cannot be one of them. */
#include "profiler/cluster/exchange/model.h"
#include "tests/twin/twins.h"

#include <math.h>

enum { RANKS = 12 };

/* Small numbers, for the arithmetic's sake. Within a socket tau = 0.5 and BW = 10, 16, 18, 20; between
 * sockets tau = 1 and BW = 5, 8; between nodes tau = 2 and BW = 2, 2.5. */
static const struct links links = {{
    {{0.5, BASIS_STATED, NULL}, BASIS_STATED, 3, {{1, 10}, {2, 16}, {4, 20}}},
    {{1, BASIS_STATED, NULL}, BASIS_STATED, 2, {{1, 5}, {2, 8}}},
    {{2, BASIS_STATED, NULL}, BASIS_STATED, 2, {{1, 2}, {2, 2.5}}},
}};

static const struct seat one_socket[RANKS];

static void expect_times(struct exchange exchange, const struct exchange_time *expected)
{
    struct exchange_time times[RANKS];
    assert_true(exchange_predict(&exchange, &links, times, NULL));
    for (int rank = 0; rank < exchange.ranks; rank++) {
        assert_close(times[rank].staircase_seconds, expected[rank].staircase_seconds);
        assert_close(times[rank].max_rate_seconds, expected[rank].max_rate_seconds);
    }
}

/* V = 60, 120, 300.
 * (1) t0 = 3 x 60 / 18 = 10;  t1 = 10 + 2 x 60 / 16 = 17.5;  t2 = 17.5 + 180 / 10 = 35.5.
 * (3) At rank 1 the 30 bytes arrive at 2 x 30 / 120 x 17.5 = 8.75, and the 90 at 17.5.
 *     At rank 2 the 100 arrive at 2 x 100 / 300 x 35.5 = 71 / 3, and the 200 at 35.5.
 * (2) T0 = 0.5 + max(10, 8.75, 71 / 3);  T1 = 1 + max(17.5, 10, 35.5);  T2 = 1 + max(35.5, 17.5).
 * Max-rate: min(20, 3 x 10) = 20, so T = 0.5 + 3 x 60 / 20, 1 + 3 x 120 / 20, 1 + 3 x 300 / 20. */
static void three_ranks_with_uneven_messages(void **state)
{
    (void)state;
    const struct message messages[] = {{1, 2, 200}, {2, 1, 90}, {1, 0, 60}, {0, 2, 100}, {0, 1, 30}};
    expect_times((struct exchange){3, one_socket, COUNT_OF(messages), messages},
                 (const struct exchange_time[]){{0.5 + 71.0 / 3, 9.5}, {36.5, 19}, {36.5, 46}});
}

/* V = 0, 0, 0, 100.
 * (1) The first three times are 0, and the last is 100 / BW(1) = 10.
 * (3) 3 x 10 / 100 x 10 = 3;  3 + 2 x 10 / 100 x 10 = 5;  5 + 50 / 100 x 10 = 10.
 * (2) The receiver takes 3 x 0.5 + 10, and each sender until its message has arrived.
 * Max-rate: 1.5 + 100 / min(20, 10), and it charges senders nothing. */
static void a_gather_releases_its_senders_one_by_one(void **state)
{
    (void)state;
    const struct message messages[] = {{1, 0, 70}, {2, 0, 10}, {3, 0, 20}};
    expect_times((struct exchange){4, one_socket, COUNT_OF(messages), messages},
                 (const struct exchange_time[]){{11.5, 11.5}, {10, 0}, {3, 0}, {5, 0}});
}

/* The staircase has one step, 0.5 + 4 x 50 / BW(4) = 10.5, and the models agree. */
static void a_ring_of_equal_messages(void **state)
{
    (void)state;
    const struct message messages[] = {{0, 1, 50}, {1, 2, 50}, {2, 3, 50}, {3, 0, 50}};
    expect_times((struct exchange){4, one_socket, COUNT_OF(messages), messages},
                 (const struct exchange_time[]){{10.5, 10.5}, {10.5, 10.5}, {10.5, 10.5}, {10.5, 10.5}});
}

/* Ranks 0 and 1 share a socket, 2 is on the other, and 3 on another node.
 * Within:  t0 = 20 / 10 = 2.  T0 = 2.5, T1 = 2.
 * Sockets: on the first t0 = 2 x 10 / 8 = 2.5 and t1 = 2.5 + 10 / 5 = 4.5; on the second t2 = 15 / 5 = 3.
 *          T0 = 1 + max(2.5, 3) = 4, T1 = 5.5, T2 = 1 + max(3, 2.5, 4.5) = 5.5.
 * Nodes:   both sockets share the adapter: t0 = 2 x 5 / 2.5 = 4, t2 = 4 + 4 / 2 = 6.  T0 = 6, T2 = 8, T3 = 6.
 * Max-rate: T0 = (0.5 + 2) + (1 + 20 / 8) + (2 + 10 / 2.5), T1 = 1 + 40 / 8, T2 = (1 + 3) + (2 + 18 / 2.5).
 */
static void three_levels_add_up(void **state)
{
    (void)state;
    const struct seat seats[] = {{0, 0}, {0, 0}, {0, 1}, {1, 0}};
    const struct message messages[] = {{1, 0, 20}, {2, 0, 10}, {2, 1, 20}, {0, 2, 15}, {3, 0, 5}, {3, 2, 9}};
    expect_times((struct exchange){4, seats, COUNT_OF(messages), messages},
                 (const struct exchange_time[]){{12.5, 12}, {7.5, 6}, {13.5, 13.2}, {6, 0}});
}

/* Each socket's pair takes 0.5 + 2 x 80 / 16 = 10.5, as if the other were not there.
 * Max-rate: 0.5 + 2 x 80 / min(20, 2 x 10) = 8.5. */
static void sockets_do_not_compete(void **state)
{
    (void)state;
    const struct seat seats[] = {{0, 0}, {1, 0}, {0, 0}, {1, 0}};
    const struct message messages[] = {{0, 2, 80}, {2, 0, 80}, {1, 3, 80}, {3, 1, 80}};
    expect_times((struct exchange){4, seats, COUNT_OF(messages), messages},
                 (const struct exchange_time[]){{10.5, 8.5}, {10.5, 8.5}, {10.5, 8.5}, {10.5, 8.5}});
}

struct flow {
    double left[RANKS][RANKS]; /* by receiver, then sender */
    int open[RANKS];           /* each receiver's unfinished messages */
    double seconds, done[RANKS];
};

/* What the equations are the closed form of: receivers share BW evenly, and a receiver's messages its share.
 * Runs until the next message has arrived. */
static bool flow_on(struct flow *flow)
{
    int active = 0;
    for (int to = 0; to < RANKS; to++)
        active += flow->open[to] > 0;
    if (active == 0)
        return false;
    double rate = link_bandwidth(&links.levels[LINK_WITHIN_SOCKET], active) / active, step = INFINITY;
    for (int to = 0; to < RANKS; to++)
        for (int from = 0; from < RANKS; from++)
            if (flow->left[to][from] > 0)
                step = fmin(step, flow->left[to][from] * flow->open[to] / rate);
    flow->seconds += step;
    for (int to = 0; to < RANKS; to++)
        for (int from = 0, open = flow->open[to]; from < RANKS; from++) {
            double *left = &flow->left[to][from];
            if (*left > 0 && (*left -= step * rate / open) < 1e-9) {
                *left = 0;
                flow->open[to]--;
                flow->done[to] = flow->done[from] = flow->seconds;
            }
        }
    return true;
}

/* Equation 3 takes a receiver's rate to be steady, which it is if all receivers have the same volume. The
 * last arrival needs only equation 1, and holds for any volumes. */
static void random_exchanges_match_a_simulation(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        bool is_even = seed % 2;
        struct flow flow = {0};
        struct message messages[RANKS * RANKS];
        struct exchange exchange = {RANKS, one_socket, 0, messages};
        int counts[RANKS];
        for (int to = 0; to < RANKS; to++) {
            int64_t rest = 2000;
            for (int step = 1; step < RANKS; step++) {
                uint64_t draw = scramble(1 + step + RANKS * (to + RANKS * seed));
                bool tops_up = is_even && step == RANKS - 1;
                struct message message = {(to + step) % RANKS, to,
                                          tops_up ? rest : 1 + (int64_t)(draw / 4 % 150)};
                if (!tops_up && draw % 4 > 0)
                    continue;
                rest -= message.bytes;
                messages[exchange.message_count++] = message;
                flow.left[to][message.from] = (double)message.bytes;
                flow.open[to]++;
            }
            counts[to] = flow.open[to];
        }
        while (flow_on(&flow))
            ;
        struct exchange_time times[RANKS];
        assert_true(exchange_predict(&exchange, &links, times, NULL));
        double last = 0;
        for (int rank = 0; rank < RANKS; rank++) {
            last = fmax(last, times[rank].staircase_seconds - 0.5 * counts[rank]);
            if (is_even)
                assert_close(times[rank].staircase_seconds, 0.5 * counts[rank] + flow.done[rank]);
        }
        assert_close(last, flow.seconds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_ranks_with_uneven_messages),
        cmocka_unit_test(a_gather_releases_its_senders_one_by_one),
        cmocka_unit_test(a_ring_of_equal_messages),
        cmocka_unit_test(three_levels_add_up),
        cmocka_unit_test(sockets_do_not_compete),
        cmocka_unit_test(random_exchanges_match_a_simulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
