#include "kernels/families/sell/steps.h"

#include "kernels/base/team.h"

/* Alone, a row costs a sum across lanes and part of a step: about as much as this many steps. */
enum { STEPS_FOR_A_LONG_ROW = 3 };

/* No branch depends on the columns, since no predictor could learn them in one pass. */
void stretch_count_runs(const struct csr *a, struct stretch *stretch)
{
    /* Three counts in one word, by an entry's place in its run. */
    enum { COUNT_BITS = 21, COUNT_MASK = (1 << COUNT_BITS) - 1 };
    static const uint64_t marks[4] = {0, 1, UINT64_C(1) << COUNT_BITS, UINT64_C(1) << 2 * COUNT_BITS};
    const struct csr matrix = *a;
    int64_t previous = -2, end = stretch->first + stretch->length;
    uint64_t place = 0;
    stretch->pairs = stretch->quads = stretch->triples = 0;
    for (int64_t entry = stretch->first; entry < end;) {
        uint64_t counts = 0;
        for (int64_t last = min64(end, entry + COUNT_MASK); entry < last; entry++) {
            int64_t col = csr_col(&matrix, entry);
            place = (place + 1) & 3 & -(uint64_t)(col == previous + 1);
            counts += marks[place];
            if (__builtin_expect(col + 1 == matrix.cols, 0) && place == 2)
                counts -= marks[2];
            previous = col;
        }
        stretch->triples += counts >> COUNT_BITS & COUNT_MASK;
        stretch->quads += counts >> 2 * COUNT_BITS;
        stretch->pairs += (counts & COUNT_MASK) + (counts >> 2 * COUNT_BITS);
    }
}

struct stretch stretch_for_lane(struct stretch row, int lane, int height)
{
    int64_t first = share_start(row.length, lane, height);
    return (struct stretch){row.first + first, share_start(row.length, lane + 1, height) - first,
                            .row = row.row};
}

static int64_t least_steps(const struct chunking *chunking, int64_t rank)
{
    const struct stretch *row = &chunking->rows[chunking->order[rank].item];
    return row->length - row->pairs;
}

static bool stands_out(const struct chunking *chunking, int64_t rank)
{
    int64_t longest = least_steps(chunking, rank), sum = 0;
    for (int64_t other = rank; other < min64(chunking->count, rank + chunking->rules.height); other++)
        sum += least_steps(chunking, other);
    return longest - sum / chunking->rules.height > STEPS_FOR_A_LONG_ROW + longest / 16;
}

/* Those that stand out, and as many more as leave the last chunk full, if its idle lanes would cost more. */
static int64_t count_long_rows(const struct chunking *chunking)
{
    int64_t rank = 0, height = chunking->rules.height;
    while (rank < chunking->count && stands_out(chunking, rank))
        rank++;
    int64_t odd_rows = (chunking->count - rank) % height;
    bool idles = odd_rows > 0 && (height - odd_rows) * least_steps(chunking, chunking->count - odd_rows) >
                                     height * odd_rows * STEPS_FOR_A_LONG_ROW;
    return rank + (idles ? odd_rows : 0);
}

/* Sorting saves the padding, and the misprediction where a chunk is longer or shorter than the last. It costs
 * each chunk a scattered store to y. Each of those is about one step. */
static bool sorting_pays(const struct chunking *chunking)
{
    int64_t height = chunking->rules.height, saved_slots = 0, previous = 0;
    for (int64_t first = 0; first < chunking->count; first += height) {
        int64_t longest = 0;
        for (int64_t rank = first; rank < min64(first + height, chunking->count); rank++) {
            longest = max64(longest, least_steps(chunking, rank));
            saved_slots -= least_steps(chunking, rank);
        }
        saved_slots += height * (longest + (longest != previous) - 1);
        previous = longest;
    }
    return saved_slots > 0;
}

void chunking_arrange(struct chunking *chunking)
{
    enum { PAIR_BITS = 8, PAIRS_MAX = (1 << PAIR_BITS) - 1, STEPS_MAX = UINT32_MAX >> PAIR_BITS };
    struct step_rules rules = chunking->rules;
    for (int64_t i = 0; i < chunking->count; i++) {
        struct stretch *row = &chunking->rows[i];
        if (rules.wide)
            stretch_count_runs(chunking->a, row);
        uint32_t key = min64(row->length - row->pairs, STEPS_MAX) << PAIR_BITS | min64(row->pairs, PAIRS_MAX);
        chunking->order[i] = (struct keyed){~key, i};
    }
    bool sorts = rules.sorts && (!rules.weighs_sorting || sorting_pays(chunking));
    if (sorts)
        sort_keyed(chunking->order, chunking->order + chunking->count, chunking->count);
    chunking->long_rows = sorts && rules.spreads ? count_long_rows(chunking) : 0;
}

/* Every lane has all the quads. With padding, each further pair saves two singles of the fullest lane, until
 * the lane that needs the most steps has no single to spare. */
static struct sell_steps steps_for(const struct stretch *const lanes[], struct step_rules rules)
{
    int64_t quads = UINT32_MAX;
    for (int lane = 0; lane < rules.height; lane++)
        quads = min64(quads, rules.triples ? lanes[lane]->triples : lanes[lane]->quads);
    int64_t most_entries = 0, most_steps = 0, fewest_entries = UINT32_MAX, fewest_pairs = UINT32_MAX;
    for (int lane = 0; lane < rules.height; lane++) {
        int64_t full_quads = min64(quads, lanes[lane]->quads);
        int64_t entries = lanes[lane]->length - 3 * quads - full_quads;
        int64_t pairs = lanes[lane]->pairs - quads - full_quads;
        most_entries = max64(most_entries, entries);
        most_steps = max64(most_steps, entries - pairs);
        fewest_entries = min64(fewest_entries, entries);
        fewest_pairs = min64(fewest_pairs, pairs);
    }
    if (rules.pads)
        return (struct sell_steps){quads, most_entries - most_steps, 2 * most_steps - most_entries, 0};
    return (struct sell_steps){quads, fewest_pairs, fewest_entries - 2 * fewest_pairs,
                               most_entries - fewest_entries};
}

struct sell_steps chunking_steps(const struct chunking *chunking, int64_t rank)
{
    static const struct stretch idle = {0};
    struct step_rules rules = chunking->rules;
    struct stretch parts[LANES];
    const struct stretch *lanes[LANES];
    for (int lane = 0; lane < rules.height; lane++) {
        if (rank >= chunking->long_rows) {
            lanes[lane] =
                rank + lane < chunking->count ? &chunking->rows[chunking->order[rank + lane].item] : &idle;
            continue;
        }
        parts[lane] = stretch_for_lane(chunking->rows[chunking->order[rank].item], lane, rules.height);
        if (rules.wide)
            stretch_count_runs(chunking->a, &parts[lane]);
        lanes[lane] = &parts[lane];
    }
    return steps_for(lanes, rules);
}
