/* Lists of ranks, their places and shares, their blocks, and who pairs with whom in a measurement. */
#include "profiler/cluster/exchange/pairing.h"
#include "profiler/cluster/exchange/scaling.h"
#include "profiler/cluster/exchange/steps.h"
#include "profiler/cluster/partition/partition.h"
#include "tests/support/validate.h"
#include "tests/twin/twins.h"

#include <string.h>

static struct error error;

static void expect_counts(const char *text, const char *expected)
{
    struct rank_counts counts;
    char found[400] = "";
    assert_true(rank_counts_parse(text, &counts, &error));
    for (int i = 0; i < counts.count; i++)
        snprintf(found + strlen(found), sizeof found - strlen(found), "%s%d", i ? " " : "", counts.ranks[i]);
    assert_string_equal(found, expected);
}

static void dots_continue_a_list(void **state)
{
    (void)state;
    expect_counts("2,4,...,1024", "2 4 8 16 32 64 128 256 512 1024");
    expect_counts("2,4,...,10", "2 4 6 8 10");
    expect_counts("2,4,6,...,16", "2 4 6 8 10 12 14 16");
    expect_counts("1,2,4,...,16", "1 2 4 8 16");
    expect_counts("1,2,...,8,48,96,...,240", "1 2 4 8 48 96 144 192 240");
    expect_counts(" 3, 9, \u2026 , 81", "3 9 27 81");
    expect_counts("7", "7");
    static const char *const refusals[][2] = {{"", "not ''"},
                                              {"2,,4", "not ''"},
                                              {"0", "from 1 to 65536"},
                                              {"-2", "not '-2'"},
                                              {"2.5", "not '2.5'"},
                                              {"99999999999999999999", "from 1 to"},
                                              {"4,2", "must rise"},
                                              {"2,...,8", "two numbers before"},
                                              {"2,4,...", "after the dots"},
                                              {"2,4,...,...,8", "not '...'"},
                                              {"2,4,...,9", "does not reach 9"},
                                              {"2,4,8,...,20", "does not reach 20"},
                                              {"2,4,...,1000", "at most 64"}};
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        assert_false(rank_counts_parse(refusals[i][0], &(struct rank_counts){0}, &error));
        assert_mentions(error.message, refusals[i][1]);
    }
}

/* TWO_SOCKETS has 16 cores: two sockets, each of one NUMA node and two L3 caches for four cores each. A core
 * is 5 edges below its machine: package, l3, l2, l1, core. */
static void ranks_fill_or_alternate_sockets_and_spill(void **state)
{
    (void)state;
    struct twin twin;
    struct placement placement;
    load_topology(&twin, TWO_SOCKETS);
    assert_true(placement_create(&placement, &twin, &(struct seating){0}, 18, &error));
    assert_int_equal(placement.nodes, 2);
    static const int hops[][2] = {{0, 0}, {3, 6}, {4, 8}, {8, 10}, {15, 10}, {16, 12}};
    for (size_t i = 0; i < COUNT_OF(hops); i++)
        assert_int_equal(placement_hops(&placement, 0, hops[i][0]), hops[i][1]);
    assert_int_equal(placement_hops(&placement, 16, 17), 6);
    placement_free(&placement);

    assert_true(placement_create(&placement, &twin, &(struct seating){ORDER_BY_SOCKET, 2, 3}, 5, &error));
    static const int places[][3] = {{0, 0, 0}, {0, 1, 8}, {0, 0, 2}, {1, 0, 0}, {1, 1, 8}};
    for (int rank = 0; rank < 5; rank++) {
        assert_int_equal(placement.seats[rank].node, places[rank][0]);
        assert_int_equal(placement.seats[rank].socket, places[rank][1]);
        assert_int_equal(twin.graph.components[*placement_cores(&placement, rank)].index, places[rank][2]);
    }
    placement_free(&placement);
    assert_false(placement_create(&placement, &twin, &(struct seating){ORDER_BY_CORE, 6, 3}, 5, &error));
    assert_mentions(error.message, "has 16, not 18");
    placement_free(&placement);
    twin_free(&twin);
}

static void expect_share(const struct twin *twin, struct seating seating, int ranks, int rank,
                         int64_t l3_bytes, double memory_share)
{
    struct placement placement;
    assert_true(placement_create(&placement, twin, &seating, ranks, &error));
    struct machine own = placement_share(&placement, rank);
    assert_int_equal(own.levels[1].size_bytes, 1000000);
    assert_int_equal(own.levels[2].size_bytes, l3_bytes);
    assert_close(own.levels[3].total_bytes_per_second,
                 memory_share * twin->machine.levels[3].total_bytes_per_second);
    placement_free(&placement);
}

static void ranks_share_what_is_near_them(void **state)
{
    (void)state;
    struct twin twin;
    load_topology(&twin, TWO_SOCKETS);
    expect_share(&twin, (struct seating){0}, 1, 0, 32000000, 1.0 / 2);
    expect_share(&twin, (struct seating){0}, 4, 0, 8000000, 1.0 / 8);
    expect_share(&twin, (struct seating){.order = ORDER_BY_SOCKET}, 4, 0, 16000000, 1.0 / 4);
    expect_share(&twin, (struct seating){0}, 17, 15, 8000000, 1.0 / 16);
    expect_share(&twin, (struct seating){0}, 17, 16, 32000000, 1.0 / 2);
    expect_share(&twin, (struct seating){.threads = 16}, 2, 1, 32000000, 1);
    twin_free(&twin);
}

static void each_receiver_has_one_sender_at_its_level(void **state)
{
    (void)state;
    const struct seat seats[] = {{0, 1}, {0, 0}, {2, 0}, {0, 1}, {2, 1}, {0, 1}, {0, 0}, {7, 0}};
    enum { RANKS = COUNT_OF(seats) };
    static const int limits[LINK_LEVELS] = {3, 2, 3};
    for (enum link_level level = 0; level < LINK_LEVELS; level++) {
        assert_int_equal(pairing_limit(seats, RANKS, level), limits[level]);
        for (int receivers = 1; receivers <= limits[level]; receivers++) {
            int found = 0;
            for (int rank = 0; rank < RANKS; rank++) {
                struct partners own = pairing_of(seats, RANKS, level, receivers, rank);
                if (own.destination != NO_PARTNER)
                    assert_int_equal(pairing_of(seats, RANKS, level, receivers, own.destination).source,
                                     rank);
                if (own.source == NO_PARTNER)
                    continue;
                assert_int_not_equal(own.source, rank);
                assert_int_equal(pairing_of(seats, RANKS, level, receivers, own.source).destination, rank);
                assert_int_equal(level_between(seats[rank], seats[own.source]), level);
                found += seats[rank].node == 0 && (level == LINK_BETWEEN_NODES || seats[rank].socket == 1);
            }
            assert_int_equal(found, receivers);
        }
    }
    assert_int_equal(pairing_limit(seats, 2, LINK_WITHIN_SOCKET), 0);
    assert_int_equal(pairing_limit(seats, 2, LINK_BETWEEN_NODES), 0);
    int points = 0, last = 0;
    for (int n = 1; n <= LINK_RANKS_MAX - 1; n = pairing_next(n, LINK_RANKS_MAX - 1), points++)
        last = n;
    assert_int_equal(last, LINK_RANKS_MAX - 1);
    assert_in_range(points, 16, LINK_POINTS_MAX);
}

/* 1 2 . 3
 * . 4 . .
 * 5 . 6 .
 * 7 8 . 9 */
static const struct csr small = {4,
                                 4,
                                 9,
                                 (const int32_t[]){0, 3, 4, 6, 9},
                                 (const int32_t[]){0, 1, 3, 1, 0, 2, 0, 1, 3},
                                 .values = (const double[]){1, 2, 3, 4, 5, 6, 7, 8, 9}};

static void expect_block(struct csr *block, const char *expected)
{
    char found[100];
    assert_true(csr_validate(block, 1, &error));
    int used = sprintf(found, "%d cols", (int)block->cols);
    for (int64_t row = 0; row < block->rows; row++) {
        used += sprintf(found + used, ";");
        for (int64_t entry = csr_start(block, row); entry < csr_start(block, row + 1); entry++)
            used += sprintf(found + used, " %d=%g", (int)csr_col(block, entry), csr_value(block, entry));
    }
    assert_string_equal(found, expected);
}

static void merged_parts_are_cut_into_their_blocks(void **state)
{
    (void)state;
    struct partition fine, merged;
    struct block_cutter cutter;
    struct csr blocks[BLOCK_KINDS];
    assert_true(
        partition_create(&fine, &small, &(struct partition_request){PARTITION_BLOCKS, .parts = 4}, &error));
    assert_true(partition_merge(&merged, &fine, 2, &small, &error));
    assert_int_equal(merged.parts[0].received, 1);
    assert_int_equal(merged.parts[1].received, 2);
    assert_int_equal(merged.parts[1].entries, 5);
    assert_true(block_cutter_open(&cutter, &small, &merged));
    block_cutter_cut(&cutter, 0, blocks);
    expect_block(&blocks[BLOCK_DIAGONAL], "2 cols; 0=1 1=2; 1=4");
    expect_block(&blocks[BLOCK_REST], "1 cols; 0=3");
    block_cutter_cut(&cutter, 1, blocks);
    expect_block(&blocks[BLOCK_DIAGONAL], "2 cols; 0=6; 1=9");
    expect_block(&blocks[BLOCK_REST], "2 cols; 0=5; 0=7 1=8");
    arena_release(&cutter.arena);
    partition_free(&merged);
    partition_free(&fine);
}

/* Memory is saturated at 4, the second node pays again at 16, and 64 gains 1.5 where two doublings need 1.56.
 */
static void the_last_step_that_pays_is_the_limit(void **state)
{
    (void)state;
    static const int ranks[] = {1, 2, 4, 8, 16, 64, 128};
    static const double seconds[] = {24, 12, 6, 6, 3, 2, 2.5};
    static const bool pays[] = {true, true, true, false, true, false, false};
    static struct scaling scaling = {.count = COUNT_OF(ranks)};
    for (int i = 0; i < scaling.count; i++)
        scaling.points[i] = (struct scaling_point){.ranks = ranks[i], .seconds = seconds[i]};
    scaling_judge(&scaling);
    for (int i = 0; i < scaling.count; i++)
        assert_int_equal(scaling.points[i].pays, pays[i]);
    assert_int_equal(scaling.pays_up_to_ranks, 16);
    assert_int_equal(scaling.fastest_ranks, 64);
    assert_close(scaling.points[4].efficiency, 0.5);
}

static void a_lack_of_memory_is_an_error(void **state)
{
    (void)state;
    struct twin twin;
    static struct scaling scaling;
    struct scaling_request request = {{2, {2, 4}}, .objective = PARTITION_BLOCKS};
    load_topology(&twin, TWO_SOCKETS);
    int failures = 0;
    for (int allocations = 0; allocations < 400; allocations++) {
        arena_fail_after(allocations);
        if (!scaling_predict(&scaling, &small, &twin, &request, &error)) {
            assert_int_equal(error.code, ERROR_NO_MEMORY);
            failures++;
        }
        scaling_free(&scaling);
    }
    arena_fail_after(-1);
    assert_true(failures > 20);
    twin_free(&twin);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dots_continue_a_list),
        cmocka_unit_test(ranks_fill_or_alternate_sockets_and_spill),
        cmocka_unit_test(ranks_share_what_is_near_them),
        cmocka_unit_test(each_receiver_has_one_sender_at_its_level),
        cmocka_unit_test(merged_parts_are_cut_into_their_blocks),
        cmocka_unit_test(the_last_step_that_pays_is_the_limit),
        cmocka_unit_test(a_lack_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
