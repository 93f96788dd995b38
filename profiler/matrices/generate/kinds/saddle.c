/* The KKT matrix [H B'; B 0]. Part of each row of H and B repeats along diagonals, as constraints that come
 * from a differential equation or from time steps do; the rest is scattered. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

/* Of the entries off the diagonal, at most this share is in H. */
#define HESSIAN_SHARE 0.5

struct saddle {
    uint64_t seed, layout;
    int64_t variables, constraints, bandwidth;
    double hessian_length, constraint_length, shared, sigma;
};

static void add_couplings(const struct saddle *saddle, int64_t row, int64_t centre, double length,
                          struct listing *listing)
{
    uint64_t own = random_stream(saddle->seed, row),
             common = random_stream(saddle->layout, row < saddle->variables);
    int64_t regular = (int64_t)(length * saddle->shared), col = 0;
    double rest = (length - (double)regular) * random_lognormal(&own, saddle->sigma);
    int64_t count = regular + random_round(&own, fmin(rest, (double)saddle->variables));
    for (int64_t i = 0, reach = max64(saddle->bandwidth, 2 * count); i < count; i++) {
        uint64_t *stream = i < regular ? &common : &own;
        int64_t width = i < regular ? max64(saddle->bandwidth, 2 * regular) : reach;
        col = i > 0 && random_chance(stream, 0.4) ? col + 1
                                                  : centre + random_below(stream, 2 * width + 1) - width;
        listing_add(listing, (col % saddle->variables + saddle->variables) % saddle->variables);
    }
}

static void list_saddle(const void *context, int64_t row, struct listing *listing)
{
    const struct saddle *saddle = context;
    int64_t constraint = row - saddle->variables;
    if (constraint < 0) {
        listing_add(listing, row);
        add_couplings(saddle, row, row, saddle->hessian_length, listing);
    } else {
        /* States and controls are numbered one after the other, and a constraint meets each at its own place.
         */
        int64_t fields = saddle->variables / saddle->constraints;
        int64_t centre =
            saddle->shared > 0.5 ? constraint : constraint * saddle->variables / saddle->constraints;
        add_couplings(saddle, row, centre, saddle->constraint_length, listing);
        if (saddle->shared > 0.5 && fields > 0)
            listing_add(listing, saddle->variables - saddle->constraints + constraint);
    }
}

static int64_t constraints_of(const struct recipe *recipe)
{
    return llround(recipe->of[P_ROWS] * recipe->of[P_CONSTRAINTS]);
}

bool check_saddle(const struct recipe *recipe, struct error *error)
{
    return (constraints_of(recipe) > 0 && constraints_of(recipe) < recipe_whole(recipe, P_ROWS)) ||
           FAIL(error, ERROR_INVALID,
                "a saddle point needs a variable and a constraint; change --constraints");
}

bool make_saddle(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    int64_t rows = recipe_whole(recipe, P_ROWS), constraints = constraints_of(recipe),
            variables = rows - constraints;
    uint64_t layout = recipe_seed(recipe, STEP_LAYOUT);
    double pairs = ((double)rows * recipe->of[P_PER_ROW] - (double)variables) / 2;
    double in_hessian = HESSIAN_SHARE * fmax(0, 1.5 * unit_of(layout) - 0.5);
    struct saddle saddle = {recipe_seed(recipe, STEP_PATTERN),
                            layout,
                            variables,
                            constraints,
                            recipe_whole(recipe, P_BANDWIDTH),
                            pairs * in_hessian / (double)variables,
                            pairs * (1 - in_hessian) / (double)constraints,
                            recipe->of[P_SHARED],
                            lognormal_sigma(recipe->of[P_VARIATION])};
    *pattern = square_pattern(rows, false);
    return pattern_build(pattern, list_saddle, &saddle, error) && pattern_mirror(pattern, error);
}
