/* What real matrices have beside their main structure: rails, stray entries, a full or empty diagonal. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

enum { RAILS_MAX = 64 };

struct extras {
    const struct pattern *old;
    uint64_t seed, rail_seed;
    int rails;
    int64_t rail_at[RAILS_MAX];
    double rail_fill, strays;
    bool full_diagonal, empty_diagonal;
};

static bool on_rail(const struct extras *extras, int rail, int64_t index)
{
    return unit_of(random_stream(extras->rail_seed, index * RAILS_MAX + rail)) * (rail + 1) <
           extras->rail_fill;
}

static void add_entry(const struct extras *extras, int64_t row, int64_t col, struct listing *listing)
{
    if (col != row || !extras->empty_diagonal)
        listing_add(listing, col);
}

static void list_extras(const void *context, int64_t row, struct listing *listing)
{
    const struct extras *extras = context;
    const struct pattern *old = extras->old;
    for (int64_t k = old->row_ptr[row]; k < old->row_ptr[row + 1]; k++)
        add_entry(extras, row, old->col_idx[k], listing);
    if (extras->full_diagonal && row < old->cols)
        listing_add(listing, row);
    uint64_t stream = random_stream(extras->seed, row);
    if (random_chance(&stream, extras->strays))
        add_entry(extras, row, random_below(&stream, old->cols), listing);
    for (int rail = 0; rail < extras->rails; rail++) {
        if (on_rail(extras, rail, row))
            add_entry(extras, row, extras->rail_at[rail], listing);
        for (int64_t col = 0; row == extras->rail_at[rail] && col < old->cols; col++)
            if (on_rail(extras, rail, col))
                add_entry(extras, row, col, listing);
    }
}

bool add_extras(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    struct extras extras = {.old = pattern,
                            .seed = recipe_seed(recipe, STEP_EXTRAS),
                            .rail_seed = recipe_seed(recipe, STEP_RAILS),
                            .rails = (int)recipe->of[P_RAILS],
                            .rail_fill = recipe->of[P_RAIL_FILL],
                            .strays = recipe->of[P_STRAYS],
                            .full_diagonal = recipe_needs_diagonal(recipe),
                            .empty_diagonal = recipe->of[P_DIAGONAL] == DIAGONAL_EMPTY};
    if (extras.rails == 0 && extras.strays == 0 && !extras.full_diagonal && !extras.empty_diagonal)
        return true;
    /* Rails come first, last or anywhere, as the tools that write such matrices put them. */
    uint64_t stream = extras.seed;
    int64_t side = min64(pattern->rows, pattern->cols), place = random_below(&stream, 3);
    for (int rail = 0; rail < extras.rails; rail++) {
        int64_t places[] = {rail % side, side - 1 - rail % side, random_below(&stream, side)};
        extras.rail_at[rail] = places[place];
    }
    struct pattern next = {
        .rows = pattern->rows, .cols = pattern->cols, .symmetric = pattern->symmetric && extras.strays == 0};
    return pattern_rebuild(pattern, next, list_extras, &extras, error);
}
