/* Every column keeps its own sorted list of the rows, and a split parts each list stably. So a node is one
 * range of all the lists, and nothing is sorted again. */
#include "kernels/base/sort.h"
#include "profiler/json/fields.h"
#include "profiler/learn/papers/cart.h"
#include "profiler/matrices/generate/random.h"

#include <string.h>

struct growth {
    const struct cart_data *data;
    const int *labels, *weights;
    struct cart_rules rules;
    int *lists, *spare;
    bool *goes_left;
    int columns[CART_COLUMNS_MAX];
    double leaf_cost;
    int32_t *words; /* the stored form so far */
    int word_count;
};

/* The classes in a set of rows. A label that is a set counts once for each bit, as absent or present. */
struct census {
    int64_t weight, squares;
    int counts[CART_CLASSES_MAX];
};

struct split {
    int column; /* -1 for none */
    int32_t value;
    double purity;
};

bool cart_sort(struct cart_data *data, struct arena *arena)
{
    int64_t rows = data->rows;
    struct keyed *keys = arena_alloc(arena, 2 * rows, sizeof *keys);
    data->orders = arena_alloc(arena, rows * data->columns, sizeof *data->orders);
    if (!keys || !data->orders)
        return false;
    for (int column = 0; column < data->columns; column++) {
        for (int row = 0; row < rows; row++)
            keys[row] =
                (struct keyed){(uint32_t)((int64_t)data->values[column * rows + row] - INT32_MIN), row};
        sort_keyed(keys, keys + rows, rows);
        for (int i = 0; i < rows; i++)
            data->orders[column * rows + i] = (int)keys[i].item;
    }
    return true;
}

static inline void count_class(struct census *census, int slot, int weight)
{
    census->squares += (int64_t)weight * (2 * census->counts[slot] + weight);
    census->counts[slot] += weight;
}

static inline void count_label(struct census *census, int label_bits, int label, int weight)
{
    census->weight += weight;
    if (label_bits == 0)
        count_class(census, label, weight);
    for (int bit = 0; bit < label_bits; bit++)
        count_class(census, 2 * bit + (label >> bit & 1), weight);
}

/* The weight times the Gini impurity, which for sets is the mean over their bits. */
static double impurity(const struct census *census, int label_bits)
{
    return (double)census->weight - (double)census->squares / (double)(census->weight * max64(1, label_bits));
}

static int majority(const struct census *census, int label_bits)
{
    int label = 0;
    for (int bit = 0; bit < label_bits; bit++)
        label |= (census->counts[2 * bit + 1] > census->counts[2 * bit]) << bit;
    for (int slot = 1; slot < CART_CLASSES_MAX && label_bits == 0; slot++)
        if (census->counts[slot] > census->counts[label])
            label = slot;
    return label;
}

static int *list_of(const struct growth *growth, int column)
{
    return growth->lists + (int64_t)column * growth->data->rows;
}

static const int32_t *values_of(const struct growth *growth, int column)
{
    return growth->data->values + (int64_t)column * growth->data->rows;
}

/* Returns whether the column varies. */
static bool try_column(const struct growth *growth, int column, int first, int end, const struct census *all,
                       struct split *best)
{
    const int *list = list_of(growth, column);
    const int32_t *values = values_of(growth, column);
    if (values[list[first]] == values[list[end - 1]])
        return false;
    struct census left = {0}, right = *all;
    for (int i = first; i + 1 < end; i++) {
        int row = list[i];
        count_label(&left, growth->rules.label_bits, growth->labels[row], growth->weights[row]);
        count_label(&right, growth->rules.label_bits, growth->labels[row], -growth->weights[row]);
        int64_t gap = (int64_t)values[list[i + 1]] - values[row];
        if (gap == 0 || min64(left.weight, right.weight) < growth->rules.leaf_weight)
            continue;
        double purity =
            (double)left.squares / (double)left.weight + (double)right.squares / (double)right.weight;
        if (purity > best->purity)
            *best = (struct split){column, (int32_t)(values[row] + gap / 2), purity};
    }
    return true;
}

static struct split best_split(struct growth *growth, int first, int end, const struct census *all)
{
    struct split best = {.column = -1};
    int columns = growth->data->columns, tries = growth->rules.tries;
    for (int i = 0, tried = 0; i < columns && (tries == 0 || tried < tries); i++) {
        int column = tries ? random_deal(&growth->rules.seed, growth->columns, i, columns) : i;
        tried += try_column(growth, column, first, end, all, &best);
    }
    return best;
}

/* Returns where the right side begins. */
static int part_rows(struct growth *growth, struct split split, int first, int end)
{
    const int32_t *values = values_of(growth, split.column);
    for (int i = first; i < end; i++)
        growth->goes_left[growth->lists[i]] = values[growth->lists[i]] <= split.value;
    int middle = first;
    for (int column = 0; column < growth->data->columns; column++) {
        int *list = list_of(growth, column), right_count = 0;
        middle = first;
        for (int i = first; i < end; i++) {
            int row = list[i];
            list[middle] = growth->spare[right_count] = row;
            middle += growth->goes_left[row];
            right_count += !growth->goes_left[row];
        }
        memcpy(list + middle, growth->spare, right_count * sizeof *list);
    }
    return middle;
}

/* Returns the subtree's impurity plus the cost of its leaves. Keeping the cheaper of a subtree and a leaf at
 * each node gives the same tree as cutting weakest links does. */
static double grow(struct growth *growth, int first, int end, int depth) /* NOLINT(misc-no-recursion) */
{
    int label_bits = growth->rules.label_bits, start = growth->word_count;
    struct census all = {0};
    for (int i = first; i < end; i++)
        count_label(&all, label_bits, growth->labels[growth->lists[i]], growth->weights[growth->lists[i]]);
    double as_leaf = (first < end ? impurity(&all, label_bits) : 0) + growth->leaf_cost;
    struct split split = {.column = -1};
    if (depth < growth->rules.depth_limit && as_leaf > 2 * growth->leaf_cost)
        split = best_split(growth, first, end, &all);
    if (split.column >= 0) {
        growth->words[growth->word_count++] = split.column;
        growth->words[growth->word_count++] = split.value;
        int middle = part_rows(growth, split, first, end);
        double as_subtree = grow(growth, first, middle, depth + 1);
        as_subtree += grow(growth, middle, end, depth + 1);
        if (as_subtree < as_leaf - 1e-9)
            return as_subtree;
    }
    growth->words[start] = -1 - majority(&all, label_bits);
    growth->word_count = start + 1;
    return as_leaf;
}

static json_t *grow_from_root(struct growth *growth)
{
    const struct cart_data *data = growth->data;
    int count = 0;
    for (int column = 0; column < data->columns; column++) {
        const int *order = data->orders + (int64_t)column * data->rows;
        growth->columns[column] = column;
        count = 0;
        for (int i = 0; i < data->rows; i++)
            if (growth->weights[order[i]] > 0)
                list_of(growth, column)[count++] = order[i];
    }
    for (int row = 0; row < data->rows; row++)
        growth->leaf_cost += growth->rules.pruning * growth->weights[row];
    grow(growth, 0, count, 0);
    json_t *stored = json_array();
    for (int i = 0; i < growth->word_count; i++)
        stored = with_element(stored, json_integer(growth->words[i]));
    return stored;
}

json_t *cart_grow(const struct cart_data *data, const int *labels, const int *weights,
                  const struct cart_rules *rules)
{
    struct arena arena = {.small_pages = true};
    int64_t rows = data->rows;
    struct growth growth = {.data = data,
                            .labels = labels,
                            .weights = weights,
                            .rules = *rules,
                            .lists = arena_alloc(&arena, rows * data->columns, sizeof(int)),
                            .spare = arena_alloc(&arena, rows, sizeof(int)),
                            .goes_left = arena_alloc(&arena, rows, sizeof(bool)),
                            .words = arena_alloc(&arena, 3 * rows + 1, sizeof(int32_t))};
    json_t *stored =
        growth.lists && growth.spare && growth.goes_left && growth.words ? grow_from_root(&growth) : NULL;
    arena_release(&arena);
    return stored;
}
