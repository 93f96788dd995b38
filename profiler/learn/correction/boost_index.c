/* Predicts for many rows at once, to the same bits as walking each tree for each row, and in about half the
 * instructions. Every distinct question that the trees ask is answered once, as a set of rows, and a tree is
 * then a few operations on those sets. */
#include "kernels/base/numbers.h"
#include "kernels/base/sort.h"
#include "profiler/learn/correction/boost.h"

#include <stdlib.h>
#include <string.h>

enum { SET_ROWS = 128, WORD_ROWS = 64, GROUP_ROWS = 8 };

typedef uint64_t row_set __attribute__((vector_size(SET_ROWS / 8)));

struct boost_index {
    int starts[INPUTS_MAX + 1];       /* of each input's questions */
    uint64_t spread[1 << GROUP_ROWS]; /* bit i of the subscript as byte i */
    uint32_t *questions;              /* input << 16 | threshold, ascending */
    uint32_t asked[];                 /* for each split of each tree, its place among those */
};

static uint32_t question_of(int input, unsigned threshold)
{
    return (uint32_t)input << 16 | threshold;
}

/* How many are below `question`, found without a branch to mispredict. `count` is at least 1. */
static int count_below(const uint32_t *questions, int count, uint32_t question)
{
    int first = 0;
    for (; count > 1; count -= count / 2)
        first += -(questions[first + count / 2 - 1] < question) & (count / 2);
    return first + (questions[first] < question);
}

bool ensemble_index(struct ensemble *ensemble, struct arena *arena)
{
    int splits = ensemble->count * BOOST_SPLITS, count = 0;
    struct boost_index *index = arena_alloc(arena, 1, sizeof *index + 2 * sizeof *index->asked * splits);
    struct keyed *sorted = index ? calloc(2 * splits + 1, sizeof *sorted) : NULL;
    if (!sorted)
        return false;
    for (int i = 0; i < splits; i++) {
        const struct boosted_tree *tree = &ensemble->trees[i / BOOST_SPLITS];
        sorted[i] = (struct keyed){
            question_of(tree->splits[i % BOOST_SPLITS].input, tree->splits[i % BOOST_SPLITS].threshold), i};
    }
    sort_keyed(sorted, sorted + splits, splits);
    uint32_t *questions = index->questions = index->asked + splits;
    for (int i = 0; i < splits; i++) {
        if (count == 0 || sorted[i].key != questions[count - 1])
            questions[count++] = sorted[i].key;
        index->asked[sorted[i].item] = count - 1;
    }
    free(sorted);
    for (int input = 0; count > 0 && input <= INPUTS_MAX; input++)
        index->starts[input] = count_below(questions, count, question_of(input, 0));
    for (unsigned bits = 0; bits < COUNT_OF(index->spread); bits++)
        for (int bit = 0; bit < GROUP_ROWS; bit++)
            index->spread[bits] |= (uint64_t)(bits >> bit & 1) << 8 * bit;
    ensemble->index = index;
    return true;
}

/* Sets each of an input's `above` to the rows that are above that threshold. */
static void answer(const struct boost_index *index, int input, const struct inputs *rows, int count,
                   row_set *above)
{
    int start = index->starts[input], asked = index->starts[input + 1] - start;
    if (asked == 0)
        return;
    above += start;
    memset(above, 0, asked * sizeof *above);
    for (int row = 0, end = 0; row < count; row = end) {
        /* Neighbours mostly agree. */
        uint16_t value = rows[row].values[input];
        uint64_t run = 0;
        do {
            run |= UINT64_C(1) << end % WORD_ROWS;
            end++;
        } while (end < count && end % WORD_ROWS != 0 && rows[end].values[input] == value);
        int passed = count_below(index->questions + start, asked, question_of(input, value));
        if (passed > 0)
            above[passed - 1][row / WORD_ROWS] |= run;
    }
    for (int i = asked - 1; i > 0; i--)
        above[i - 1] |= above[i];
}

/* The rows that turn right at a depth are one bit of each row's leaf. */
static void add_tree(const struct boost_index *index, const uint32_t *asked, const float *leaves,
                     const row_set *above, int count, float sums[SET_ROWS])
{
    row_set reaching[BOOST_NODES], turns[BOOST_DEPTH];
    reaching[0] = ~(row_set){0};
#pragma GCC unroll 6
    for (int depth = 0; depth < BOOST_DEPTH; depth++) {
        row_set turning = {0};
#pragma GCC unroll 32
        for (int node = (1 << depth) - 1, end = (2 << depth) - 1; node < end; node++) {
            row_set right = reaching[node] & above[asked[node]];
            reaching[2 * node + 1] = reaching[node] ^ right;
            reaching[2 * node + 2] = right;
            turning |= right;
        }
        turns[depth] = turning;
    }
    for (int first = 0; first < count; first += GROUP_ROWS) {
        uint64_t reached = 0;
#pragma GCC unroll 6
        for (int depth = 0; depth < BOOST_DEPTH; depth++)
            reached =
                2 * reached + index->spread[turns[depth][first / WORD_ROWS] >> first % WORD_ROWS & 0xff];
#pragma GCC unroll 8
        for (int i = 0; i < GROUP_ROWS; i++)
            sums[first + i] += leaves[reached >> 8 * i & 0xff];
    }
}

bool ensemble_predict(const struct ensemble *ensemble, const struct inputs *rows, int count, float *sums)
{
    const struct boost_index *index = ensemble->index;
    row_set *above = aligned_alloc(sizeof *above, (index->starts[INPUTS_MAX] + 1) * sizeof *above);
    if (!above)
        return false;
    for (int first = 0; first < count; first += SET_ROWS) {
        int set_count = (int)min64(count - first, SET_ROWS);
        for (int input = 0; input < INPUTS_MAX; input++)
            answer(index, input, rows + first, set_count, above);
        float set_sums[SET_ROWS] = {0};
        for (int tree = 0; tree < ensemble->count; tree++)
            add_tree(index, index->asked + (size_t)tree * BOOST_SPLITS,
                     ensemble->trees[tree].values + BOOST_SPLITS, above, set_count, set_sums);
        memcpy(sums + first, set_sums, set_count * sizeof *sums);
    }
    free(above);
    return true;
}
