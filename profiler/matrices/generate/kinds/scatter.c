/* Irregular rows. An entry lies near the diagonal, at a distance whose scale is random, or in any column,
 * some being more popular than others. It starts a run, and may be common to a group of adjacent rows. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

struct scatter {
    uint64_t seed, group_seed;
    int64_t rows, cols, shortest;
    double length, row_sigma, group_sigma;
    double bandwidth, far, skew, group, shared, run, empty;
    uint64_t stride; /* spreads the popular columns out, unless it is 1 */
};

static int64_t far_column(const struct scatter *scatter, uint64_t *stream)
{
    if (scatter->skew == 1)
        return random_below(stream, scatter->cols);
    uint64_t rank = (uint64_t)(pow(random_unit(stream), scatter->skew) * (double)scatter->cols);
    return (int64_t)(rank * scatter->stride % (uint64_t)scatter->cols);
}

static int64_t near_column(const struct scatter *scatter, int64_t row, int64_t length, uint64_t *stream)
{
    int64_t centre = scatter->rows == scatter->cols ? row : row * scatter->cols / scatter->rows;
    double lot = 2 * random_unit(stream) - 1;
    /* A long row needs room, or most of its entries would coincide. */
    double room = 3 * (double)length, reach = room + scatter->bandwidth * lot * lot;
    int64_t distance = 1 + (int64_t)(fabs(lot) * reach), col = centre + (lot < 0 ? -distance : distance);
    return col >= 0 && col < scatter->cols ? col : (col % scatter->cols + scatter->cols) % scatter->cols;
}

static void add_runs(const struct scatter *scatter, int64_t row, int64_t length, uint64_t *stream,
                     struct listing *listing)
{
    for (int64_t left = length; left > 0;) {
        int64_t col = random_chance(stream, scatter->far) ? far_column(scatter, stream)
                                                          : near_column(scatter, row, length, stream);
        int64_t run = scatter->run > 1
                          ? 1 + random_round(stream, (1 - scatter->run) * log(1 - random_unit(stream)))
                          : 1;
        for (int64_t end = min64(col + min64(run, left), scatter->cols); col < end; col++, left--)
            listing_add(listing, col);
    }
}

/* Each stretch of two mean groups is cut in two at random. */
static int64_t group_start(const struct scatter *scatter, int64_t row)
{
    if (scatter->group == 1)
        return row;
    int64_t stretch = (int64_t)(2 * scatter->group), first = row / stretch * stretch;
    int64_t cut = first + (int64_t)(random_stream(~scatter->group_seed, first) % (uint64_t)stretch);
    return row < cut ? first : cut;
}

static void list_scatter(const void *context, int64_t row, struct listing *listing)
{
    const struct scatter *scatter = context;
    int64_t leader = group_start(scatter, row);
    uint64_t own = random_stream(scatter->seed, row), common = random_stream(scatter->group_seed, leader);
    if (random_chance(&own, scatter->empty))
        return;
    double most = (double)scatter->cols,
           length = scatter->length * random_lognormal(&common, scatter->group_sigma);
    int64_t shared = random_round(&common, fmin(most, length * scatter->shared));
    length *= (1 - scatter->shared) * random_lognormal(&own, scatter->row_sigma);
    add_runs(scatter, leader, shared, &common, listing);
    add_runs(scatter, row, max64(scatter->shortest, random_round(&own, fmin(most, length))), &own, listing);
}

static struct scatter scatter_of(const struct recipe *recipe)
{
    const uint64_t prime = 2654435761;
    uint64_t layout = recipe_seed(recipe, STEP_LAYOUT);
    return (struct scatter){.seed = recipe_seed(recipe, STEP_PATTERN),
                            .group_seed = layout,
                            .rows = recipe_whole(recipe, P_ROWS),
                            .cols = recipe_cols(recipe),
                            .row_sigma = lognormal_sigma(recipe->of[P_VARIATION]),
                            .bandwidth = recipe->of[P_BANDWIDTH],
                            .far = recipe->of[P_FAR],
                            .skew = recipe->of[P_SKEW],
                            .group = 1,
                            .run = 1,
                            .stride = layout % 3 ? prime : 1};
}

bool check_scatter(const struct recipe *recipe, struct error *error)
{
    return recipe->of[P_PER_ROW] <= (1 - recipe->of[P_EMPTY]) * (double)recipe_cols(recipe) ||
           FAIL(error, ERROR_INVALID, "the rows that are not empty cannot hold the entries; lower --empty");
}

bool make_scatter(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    struct scatter scatter = scatter_of(recipe);
    scatter.group = recipe->of[P_GROUP];
    scatter.shared = recipe->of[P_SHARED];
    scatter.run = recipe->of[P_RUN];
    scatter.empty = recipe->of[P_EMPTY];
    scatter.length = recipe_links(recipe) / (1 - scatter.empty);
    /* Rows of a group are also alike in length. */
    if (scatter.group > 1 || scatter.shared > 0)
        scatter.group_sigma = scatter.row_sigma *= M_SQRT1_2;
    *pattern = (struct pattern){.rows = scatter.rows, .cols = scatter.cols};
    return pattern_build(pattern, list_scatter, &scatter, error);
}

struct society {
    struct pattern members, cliques; /* of each clique, and of each member */
};

static void list_colleagues(const void *context, int64_t row, struct listing *listing)
{
    const struct society *society = context;
    const struct pattern *members = &society->members, *cliques = &society->cliques;
    for (int64_t k = cliques->row_ptr[row]; k < cliques->row_ptr[row + 1]; k++)
        for (int64_t m = members->row_ptr[cliques->col_idx[k]]; m < members->row_ptr[cliques->col_idx[k] + 1];
             m++)
            if (members->col_idx[m] != row)
                listing_add(listing, members->col_idx[m]);
}

bool check_cliques(const struct recipe *recipe, struct error *error)
{
    return (recipe->of[P_GROUP] >= 2 && recipe->of[P_GROUP] <= recipe->of[P_ROWS]) ||
           FAIL(error, ERROR_INVALID, "a clique has from 2 members to all the rows; change --group");
}

bool make_cliques(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    struct scatter scatter = scatter_of(recipe);
    double size = recipe->of[P_GROUP], variation = recipe->of[P_VARIATION];
    double entries_per_clique = size * size * (1 + variation * variation) - size;
    scatter.length = size;
    scatter.shortest = 2;
    scatter.rows = (int64_t)ceil(recipe->of[P_ROWS] * recipe->of[P_PER_ROW] / entries_per_clique);
    struct society society = {.members = {.rows = scatter.rows, .cols = scatter.cols}};
    *pattern = square_pattern(scatter.cols, true);
    bool ok = pattern_build(&society.members, list_scatter, &scatter, error) &&
              pattern_transpose(&society.cliques, &society.members, error) &&
              pattern_build(pattern, list_colleagues, &society, error);
    pattern_free(&society.members);
    pattern_free(&society.cliques);
    return ok;
}
