#include "kernels/families/sell/steps.h"

/* Alone, a row costs a sum across lanes and part of a step: about as much as this many steps. */
enum { STEPS_FOR_A_LONG_ROW = 3 };

static int height_of(struct step_rules rules)
{
    if (rules.height < LANES / 2 || rules.height > LANES)
        __builtin_unreachable();
    return rules.height;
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
    return longest - sum / height_of(chunking->rules) > STEPS_FOR_A_LONG_ROW + longest / 16;
}

/* Those that stand out, and as many more as leave the last chunk full, if its idle lanes would cost more. */
static int64_t count_long_rows(const struct chunking *chunking)
{
    int64_t rank = 0, height = height_of(chunking->rules);
    while (rank < chunking->count && stands_out(chunking, rank))
        rank++;
    int64_t odd_rows = (chunking->count - rank) % height;
    bool idles = odd_rows > 0 && (height - odd_rows) * least_steps(chunking, chunking->count - odd_rows) >
                                     height * odd_rows * STEPS_FOR_A_LONG_ROW;
    return rank + (idles ? odd_rows : 0);
}

/* Sorting saves the padding, and the misprediction where a chunk is longer or shorter than the last. It costs
 * each chunk a scattered store to y. Each of those is about one step. The keys are the steps. */
static bool sorting_pays(const struct keyed *order, int64_t count, int64_t height)
{
    int64_t saved_slots = 0, previous = 0;
    for (int64_t first = 0; first < count; first += height) {
        int64_t longest = 0;
        for (int64_t i = first, end = min64(first + height, count); i < end; i++) {
            longest = max64(longest, order[i].key);
            saved_slots -= order[i].key;
        }
        saved_slots += height * (longest + (longest != previous) - 1);
        previous = longest;
    }
    return saved_slots > 0;
}

void chunking_arrange(struct chunking *chunking)
{
    const struct stretch *rows = chunking->rows;
    struct keyed *order = chunking->order;
    const int64_t count = chunking->count;
    const struct step_rules rules = chunking->rules;
    uint32_t all_steps = 0, all_pairs = 0;
    for (int64_t i = 0; i < count; i++) {
        order[i] = (struct keyed){rows[i].length - rows[i].pairs, i};
        all_steps |= order[i].key;
        all_pairs |= rows[i].pairs;
    }
    chunking->long_rows = 0;
    if (!rules.sorts || (rules.weighs_sorting && !sorting_pays(order, count, rules.height)))
        return;
    /* By steps and then by pairs, in as few bits as that takes, since the sort goes by digits. */
    int pair_bits = all_pairs ? 32 - __builtin_clz(all_pairs) : 0;
    if ((uint64_t)all_steps << pair_bits > UINT32_MAX)
        pair_bits = 0;
    for (int64_t i = 0; i < count; i++)
        order[i].key = ~(order[i].key << pair_bits | (pair_bits ? rows[i].pairs : 0));
    sort_keyed(order, order + count, count);
    chunking->long_rows = rules.spreads ? count_long_rows(chunking) : 0;
}

/* Every lane has all the quads. With padding, each further pair saves two singles of the fullest lane, until
 * the lane that needs the most steps has no single to spare. */
static struct sell_steps steps_for(const struct stretch *const lanes[], struct step_rules rules)
{
    int64_t quads = UINT32_MAX;
    for (int lane = 0; lane < rules.height && quads > 0; lane++)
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
    for (int lane = 0; lane < height_of(rules); lane++) {
        if (rank >= chunking->long_rows) {
            lanes[lane] =
                rank + lane < chunking->count ? &chunking->rows[chunking->order[rank + lane].item] : &idle;
            continue;
        }
        parts[lane] = chunking->rows[chunking->order[rank].item];
        stretch_narrow_to_lane(&parts[lane], lane, rules.height);
        stretch_count(chunking->marks, &parts[lane]);
        lanes[lane] = &parts[lane];
    }
    return steps_for(lanes, rules);
}
