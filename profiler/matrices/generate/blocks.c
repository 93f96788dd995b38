/* Gives each node its unknowns, so that each entry becomes a block, which may have holes. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

#include <stdlib.h>

/* Neighbours in the numbering tend to have the same supports and kind of element. */
enum { NODES_ALIKE = 4 };

struct expansion {
    const struct pattern *nodes;
    const int32_t *first_unknown, *node_of;
    uint64_t seed;
    double holes;
};

static void list_expanded(const void *context, int64_t row, struct listing *listing)
{
    const struct expansion *expansion = context;
    const struct pattern *nodes = expansion->nodes;
    int64_t node = expansion->node_of[row];
    for (int64_t k = nodes->row_ptr[node]; k < nodes->row_ptr[node + 1]; k++) {
        const int32_t *range = expansion->first_unknown + nodes->col_idx[k];
        for (int64_t col = range[0], end = range[1]; col < end; col++)
            if (expansion->holes == 0 || col == row ||
                unit_of(random_pair(expansion->seed, row, col)) >= expansion->holes)
                listing_add(listing, col);
    }
}

static int unknowns_of(const struct recipe *recipe, uint64_t seed, int64_t node)
{
    int most = (int)recipe->of[P_UNKNOWNS];
    uint64_t stream = random_stream(seed, node / NODES_ALIKE);
    return random_chance(&stream, recipe->of[P_MIXED]) ? 1 + (int)random_below(&stream, most - 1) : most;
}

bool expand_blocks(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    int64_t unknowns = recipe_whole(recipe, P_UNKNOWNS), side = max64(pattern->rows, pattern->cols);
    if (unknowns == 1 && recipe->of[P_HOLES] == 0)
        return true;
    if (side * unknowns >= INT32_MAX)
        return FAIL(error, ERROR_INVALID, "that makes more than %d rows or columns", INT32_MAX - 1);
    int32_t *first_unknown = calloc(side + 1 + side * unknowns, sizeof *first_unknown);
    if (!first_unknown)
        return generator_out_of_memory(error);
    int32_t *node_of = first_unknown + side + 1;
    uint64_t seed = recipe_seed(recipe, STEP_SIZES);
    for (int64_t node = 0; node < side; node++) {
        first_unknown[node + 1] = first_unknown[node] + unknowns_of(recipe, seed, node);
        for (int64_t row = first_unknown[node]; row < first_unknown[node + 1]; row++)
            node_of[row] = (int32_t)node;
    }
    struct expansion expansion = {pattern, first_unknown, node_of, recipe_seed(recipe, STEP_HOLES),
                                  recipe->of[P_HOLES]};
    struct pattern next = {.rows = first_unknown[pattern->rows],
                           .cols = first_unknown[pattern->cols],
                           .symmetric = pattern->symmetric};
    bool ok = pattern_rebuild(pattern, next, list_expanded, &expansion, error);
    free(first_unknown);
    return ok;
}
