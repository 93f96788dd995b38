/* A lattice Hamiltonian. A row's digits are the occupations of the sites, and a bond moves one particle
 * between two sites, so it fills two diagonals in part. The space is cut off after the rows asked for. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

enum { SITES_MAX = 32, BONDS_MAX = SITES_MAX * SITES_MAX / 2 };

struct lattice {
    int64_t rows, weight[SITES_MAX];
    int states, sites, bonds;
    struct bond {
        int low, high;
    } bond[BONDS_MAX];
};

static void list_hops(const void *context, int64_t row, struct listing *listing)
{
    const struct lattice *lattice = context;
    int occupation[SITES_MAX] = {0}, full = lattice->states - 1;
    for (int site = 0, rest = (int)row; rest > 0; site++, rest /= lattice->states)
        occupation[site] = rest % lattice->states;
    listing_add(listing, row);
    for (int i = 0; i < lattice->bonds; i++) {
        struct bond bond = lattice->bond[i];
        int64_t offset = lattice->weight[bond.high] - lattice->weight[bond.low];
        if (occupation[bond.high] > 0 && occupation[bond.low] < full)
            listing_add(listing, row - offset);
        if (occupation[bond.low] > 0 && occupation[bond.high] < full && row + offset < lattice->rows)
            listing_add(listing, row + offset);
    }
}

/* A bond acts, either way, on the rows where one site has a particle and the other has room. */
static int64_t bonds_wanted(const struct recipe *recipe)
{
    double movable = 1 - 1 / recipe->of[P_STATES];
    return llround((recipe->of[P_PER_ROW] - 1) / (2 * movable * movable));
}

static int sites_of(const struct recipe *recipe)
{
    int sites = 0;
    for (int64_t size = 1; size < recipe_whole(recipe, P_ROWS); size *= recipe_whole(recipe, P_STATES))
        sites++;
    return sites;
}

bool check_quantum(const struct recipe *recipe, struct error *error)
{
    int sites = sites_of(recipe);
    return bonds_wanted(recipe) <= sites * (sites - 1) / 2 ||
           FAIL(error, ERROR_INVALID, "these rows make %d sites, which have too few bonds; lower --per-row",
                sites);
}

/* Bonds join neighbours in a chain, then sites ever further apart, until the rows are long enough. */
bool make_quantum(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    struct lattice lattice = {.rows = recipe_whole(recipe, P_ROWS), .states = (int)recipe->of[P_STATES]};
    lattice.sites = sites_of(recipe);
    for (int site = 0; site < lattice.sites; site++)
        lattice.weight[site] = site > 0 ? lattice.weight[site - 1] * lattice.states : 1;
    int64_t wanted = bonds_wanted(recipe);
    for (int distance = 1; distance < lattice.sites; distance++)
        for (int low = 0; low + distance < lattice.sites && lattice.bonds < wanted; low++)
            lattice.bond[lattice.bonds++] = (struct bond){low, low + distance};
    *pattern = square_pattern(lattice.rows, true);
    return pattern_build(pattern, list_hops, &lattice, error);
}
