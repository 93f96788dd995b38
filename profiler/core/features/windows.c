/* Tries the formats' own rules on evenly spaced windows of rows, or on all rows for exact features. */
#include "kernels/base/sort.h"
#include "kernels/base/structure.h"
#include "kernels/base/team.h"
#include "kernels/families/block/find.h"
#include "kernels/families/runs/classify.h"
#include "kernels/families/sell/steps.h"
#include "profiler/core/features/passes.h"

#include <math.h>
#include <stdlib.h>

enum { WINDOW_ROWS = 512, STRIP_ENTRIES_MAX = 1 << 14 };

struct tallies {
    double window_entries, unsorted_slots, sorted_slots;
    double row_entries, distance, near, delta8, delta16, paired, in_quads;
    double group_entries, group_indices;
    double strip_entries, runs, run_entries;
};

struct window_room {
    struct stretch rows[WINDOW_ROWS];
    struct keyed order[2 * WINDOW_ROWS];
};

static struct stretch whole_row(const struct csr *a, int64_t row)
{
    return (struct stretch){csr_start(a, row), csr_length(a, row), row, .length = csr_length(a, row)};
}

static void tally_padding(const struct csr *a, int64_t first_row, struct window_room *room,
                          struct tallies *tallies)
{
    int64_t count = min64(WINDOW_ROWS, a->rows - first_row);
    struct chunking chunking = {
        {0}, {LANES, .sorts = true, .spreads = true, .pads = true}, room->rows, room->order, .count = count};
    for (int64_t i = 0; i < count; i++)
        room->rows[i] = whole_row(a, first_row + i);
    chunking_arrange(&chunking);
    for (int64_t rank = 0; rank < count; rank = rank_after_chunk(rank, chunking.long_rows, LANES))
        tallies->sorted_slots += (double)sell_slots(chunking_steps(&chunking, rank), LANES);
    tallies->window_entries += (double)(csr_start(a, first_row + count) - csr_start(a, first_row));
    for (int64_t i = 0; i < count; i += LANES)
        tallies->unsorted_slots +=
            (double)(LANES * csr_longest_row(a, first_row + i, first_row + min64(i + LANES, count)));
}

static void tally_runs(const struct csr *a, int64_t first, int64_t count, double weight,
                       struct tallies *tallies)
{
    uint64_t links = 0;
    for (int64_t i = 0; i + 1 < count; i++)
        links |= (uint64_t)(csr_col(a, first + i + 1) == csr_col(a, first + i) + 1) << i;
    struct run_heads heads = run_heads_of((UINT64_C(1) << count) - 1, links);
    tallies->paired += weight * 2 * count_bits(heads.pairs);
    tallies->in_quads += weight * 4 * count_bits(heads.quads);
}

/* Has the bits of every gap among the row's first `most` columns. */
static uint64_t widest_gap(const struct csr *a, int64_t row, int64_t most)
{
    int64_t first = csr_start(a, row);
    int64_t end = first + min64(csr_length(a, row), most);
    uint64_t gaps = 0;
    for (int64_t entry = first + 1; entry < end; entry++)
        gaps |= (uint64_t)(csr_col(a, entry) - csr_col(a, entry - 1));
    return gaps;
}

static void tally_entry(const struct csr *a, int64_t row, int64_t entry, uint64_t gap,
                        struct tallies *tallies)
{
    int64_t middle = csr_start(a, row) + csr_length(a, row) / 2;
    tallies->row_entries++;
    tallies->distance += (double)llabs(csr_col(a, entry) - row);
    tallies->near +=
        a->cols <= NARROW_COLS || llabs(csr_col(a, entry) - csr_col(a, middle)) < NARROW_COLS / 2;
    tallies->delta8 += gap <= UINT8_MAX;
    tallies->delta16 += gap <= UINT16_MAX;
}

/* Starts some rows early, to fall into step with the groups that conversion would find. */
static void tally_group(const struct csr *a, int64_t row, struct tallies *tallies)
{
    int64_t first = max64(0, row - LANES);
    int height = 0;
    for (; first + height <= row; height = csr_rows_alike(a, first, min64(LANES, a->rows - first)))
        first += height;
    tallies->group_entries++;
    tallies->group_indices += 1.0 / height;
}

static int64_t entries_of_rows(const struct csr *a, int64_t first_row, int64_t count)
{
    return csr_start(a, min64(first_row + count, a->rows)) - csr_start(a, first_row);
}

/* Returns the entries looked at. */
static int64_t tally_strip(const struct csr *a, int64_t row, int shortest, uint8_t *kinds,
                           struct tallies *tallies)
{
    int64_t first_row = row / LANES * LANES;
    int64_t entries = entries_of_rows(a, first_row, LANES);
    if (entries > STRIP_ENTRIES_MAX)
        return LANES;
    struct run_count size = strip_classify(a, first_row, shortest, kinds);
    tallies->strip_entries++;
    tallies->runs += (double)size.runs / (double)entries;
    tallies->run_entries += (double)size.entries / (double)entries;
    return entries;
}

/* The share of a sample that lies in full blocks of this size. Gives up once it is plain that few do. */
static double block_share(const struct csr *a, int size, int64_t samples)
{
    enum { LEAST_SAMPLES = 8 };
    double shares = 0;
    for (int64_t sample = 0; sample < samples; sample++) {
        int64_t row = row_of_entry(a, sampled_entry(a, sample)) / size * size;
        int64_t entries = entries_of_rows(a, row, size);
        struct block_walk walk = block_walk_start(a, row, size);
        while (entries <= STRIP_ENTRIES_MAX && block_walk_next(&walk))
            shares += (double)(size * size) / (double)entries;
        if (sample >= LEAST_SAMPLES && shares < 0.25 * (double)sample)
            return 0;
    }
    return fmin(1, shares / (double)samples);
}

static double exact_block_share(const struct csr *a, int size)
{
    int64_t blocks = 0;
    for (int64_t row = 0; row < a->rows; row += size)
        for (struct block_walk walk = block_walk_start(a, row, size); block_walk_next(&walk);)
            blocks++;
    return fmin(1, (double)(blocks * size * size) / (double)a->nnz);
}

/* The size that saves the most indices, when an entry left over costs as much again as its own. */
static void sample_blocks(const struct extraction *extraction)
{
    struct traits *traits = extraction->traits;
    double most_saved = 0;
    for (int size = 2; size <= LANES; size++) {
        double share = extraction->exact
                           ? exact_block_share(extraction->a, size)
                           : block_share(extraction->a, size, 8 + extraction->sample_entries / 2048);
        double saved = share * (1 - 1.0 / (size * size)) - (1 - share);
        if (saved > most_saved) {
            most_saved = saved;
            traits->block_size = size;
            traits->block_share = share;
        }
    }
}

static double ratio(double part, double whole, double otherwise)
{
    return whole > 0 ? part / whole : otherwise;
}

/* A row is drawn in proportion to its entries, so each draw counts once, and a long row needs only a look. */
static bool tally_sample(struct extraction *extraction, int shortest, struct window_room *room,
                         struct tallies *tallies)
{
    enum { GAPS_MAX = 64, FEWEST_SAMPLES = 32 };
    const struct csr *a = extraction->a;
    uint8_t *kinds = arena_alloc(&extraction->scratch, min64(a->nnz, STRIP_ENTRIES_MAX), 1);
    if (!kinds)
        return false;
    int64_t all_windows = divide_up(a->rows, WINDOW_ROWS);
    int64_t windows = min64(all_windows, divide_up(extraction->sample_entries, 4 * WINDOW_ROWS));
    for (int64_t window = 0; window < windows; window++) {
        int64_t row = share_start(all_windows, 2 * window + 1, 2 * windows) * WINDOW_ROWS;
        tally_padding(a, row, room, tallies);
    }
    int64_t strip_allowance = extraction->hurried ? 0 : min64(a->nnz, extraction->sample_entries / 4);
    for (int64_t sample = 0; sample < min64(a->nnz, max64(FEWEST_SAMPLES, extraction->sample_entries / 128));
         sample++) {
        int64_t entry = sampled_entry(a, sample);
        int64_t row = row_of_entry(a, entry);
        tally_entry(a, row, entry, widest_gap(a, row, GAPS_MAX), tallies);
        int64_t first = entry - (entry - csr_start(a, row)) % WORD_ENTRIES,
                length = min64(WORD_ENTRIES, csr_start(a, row + 1) - first);
        tally_runs(a, first, length, 1 / (double)length, tallies);
        tally_group(a, row, tallies);
        if (strip_allowance > 0)
            strip_allowance -= tally_strip(a, row, shortest, kinds, tallies);
    }
    return true;
}

static bool tally_everything(struct extraction *extraction, int shortest, struct window_room *room,
                             struct tallies *tallies)
{
    const struct csr *a = extraction->a;
    uint8_t *kinds =
        arena_alloc(&extraction->scratch, min64(a->nnz, LANES * (int64_t)extraction->traits->row_max), 1);
    if (!kinds)
        return false;
    for (int64_t row = 0; row < a->rows; row += WINDOW_ROWS)
        tally_padding(a, row, room, tallies);
    for (int64_t row = 0; row < a->rows; row++) {
        uint64_t gap = widest_gap(a, row, INT64_MAX);
        for (int64_t entry = csr_start(a, row), end = csr_start(a, row + 1); entry < end;
             entry += WORD_ENTRIES)
            tally_runs(a, entry, min64(WORD_ENTRIES, end - entry), 1, tallies);
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++)
            tally_entry(a, row, entry, gap, tallies);
    }
    for (int64_t row = 0; row < a->rows; row += csr_rows_alike(a, row, min64(LANES, a->rows - row)))
        tallies->group_indices += (double)csr_length(a, row);
    for (int64_t row = 0; row < a->rows; row += LANES) {
        struct run_count size = strip_classify(a, row, shortest, kinds);
        tallies->runs += (double)size.runs;
        tallies->run_entries += (double)size.entries;
    }
    tallies->group_entries = tallies->strip_entries = (double)a->nnz;
    return true;
}

bool sample_windows(struct extraction *extraction)
{
    const struct csr *a = extraction->a;
    struct traits *traits = extraction->traits;
    int shortest = shortest_run(!traits->row_constant && !traits->column_constant);
    struct tallies tallies = {0};
    struct window_room *room = arena_alloc(&extraction->scratch, 1, sizeof *room);
    if (!room || !(extraction->exact ? tally_everything : tally_sample)(extraction, shortest, room, &tallies))
        return false;
    sample_blocks(extraction);
    traits->padding_unsorted = ratio(tallies.unsorted_slots, tallies.window_entries, 1);
    traits->padding_sorted = fmin(LANES, ratio(tallies.sorted_slots, tallies.window_entries, 1));
    traits->pair_share = fmin(1, ratio(tallies.paired, tallies.row_entries, 0));
    traits->quad_share = fmin(1, ratio(tallies.in_quads, tallies.row_entries, 0));
    traits->diagonal_distance = ratio(tallies.distance, tallies.row_entries, 0);
    traits->near_share = ratio(tallies.near, tallies.row_entries, 1);
    traits->delta8_share = ratio(tallies.delta8, tallies.row_entries, 0);
    traits->delta16_share = ratio(tallies.delta16, tallies.row_entries, 0);
    traits->group_height = fmin(LANES, ratio(tallies.group_entries, tallies.group_indices, 1));
    /* Strips too long to classify are nearly dense, if anything is. */
    double density = traits->row_mean / (double)a->cols;
    traits->run_share = fmin(1, ratio(tallies.run_entries, tallies.strip_entries, density));
    traits->run_fill = fmin(LANES, ratio(tallies.run_entries, tallies.runs, LANES * traits->run_share));
    return true;
}
