/* SparCity's generator, from features. Row lengths are settled first; then come the entries that the
 * diagonal, bandwidth and profile call for; then the rest, at random within the band. */
#include "profiler/matrices/generate/apportion.h"
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Draws for each link that a row needs, before it gives up. */
enum { TRIES = 24 };

/* The longest rows of a symmetric matrix may find too few partners. Then the lengths are aimed wider. */
enum { AIMS = 5 };
#define SHORTFALL 0.03

struct design {
    uint64_t seed;
    int64_t rows, cols, entries, bandwidth;
    bool symmetric;          /* then only the part left of the diagonal is designed */
    bool reserved, diagonal; /* the diagonal is not drawn by lot; it is there */
    bool every_edge;         /* each row has an entry where its window starts; else only `anchor` does */
    int64_t anchor;
    struct quota *length, *reach, *extra;
    struct pattern settled;
};

static struct design design_of(const struct recipe *recipe)
{
    const double *of = recipe->of;
    struct design design = {.seed = recipe_seed(recipe, STEP_PATTERN),
                            .rows = recipe_whole(recipe, P_ROWS),
                            .cols = recipe_cols(recipe),
                            .symmetric = recipe_symmetry(recipe) != SYMMETRY_NATURAL,
                            .every_edge = !isnan(of[P_PROFILE])};
    bool empty = of[P_DIAGONAL] == DIAGONAL_EMPTY;
    design.diagonal = recipe_needs_diagonal(recipe) || (design.symmetric && !empty);
    design.reserved = design.diagonal || empty;
    design.entries = llround(of[P_DENSITY] * (double)design.rows * (double)design.cols);
    design.bandwidth =
        isnan(of[P_BANDWIDTH]) ? max64(design.rows, design.cols) - 1 : (int64_t)of[P_BANDWIDTH];
    design.anchor = of[P_BANDWIDTH] > 0 ? (design.bandwidth + design.rows) / 2 : -1;
    return design;
}

static int64_t fullest_profile(const struct design *design)
{
    return design->bandwidth * design->rows - design->bandwidth * (design->bandwidth + 1) / 2;
}

bool check_features(const struct recipe *recipe, struct error *error)
{
    struct design design = design_of(recipe);
    bool banded = !isnan(recipe->of[P_BANDWIDTH]);
    if (banded && (design.rows != design.cols || design.bandwidth >= design.rows))
        return FAIL(error, ERROR_INVALID, "--bandwidth needs a square matrix with more rows than that");
    if (!design.every_edge)
        return true;
    if (!design.symmetric)
        return FAIL(error, ERROR_INVALID, "--profile needs a symmetric matrix; add --symmetry values");
    int64_t least = banded ? design.bandwidth : 0;
    int64_t most = fullest_profile(&design);
    return (recipe_whole(recipe, P_PROFILE) >= least && recipe_whole(recipe, P_PROFILE) <= most) ||
           FAIL(error, ERROR_INVALID,
                "with this size and bandwidth, --profile is from %" PRId64 " to %" PRId64, least, most);
}

static int64_t window_start(const struct design *design, int64_t row)
{
    return row - design->reach[row].count;
}

static int64_t window_end(const struct design *design, int64_t row)
{
    return design->symmetric ? row : min64(design->cols, row + design->bandwidth + 1);
}

static bool has_edge(const struct design *design, int64_t row)
{
    return design->reach[row].count > 0 && (design->every_edge || row == design->anchor);
}

/* Under a profile each row has about the same share of its longest reach. Were many to have all of it,
 * their entries would pile up in the first column. */
static void settle_reaches(struct design *design, const struct recipe *recipe)
{
    double share = recipe->of[P_PROFILE] / (double)max64(1, fullest_profile(design));
    double spread = fmin(share / 2, 1 - share);
    uint64_t stream = recipe_seed(recipe, STEP_LAYOUT);
    for (int64_t row = 0; row < design->rows; row++) {
        int32_t most = (int32_t)min64(row, design->bandwidth);
        design->reach[row] =
            (struct quota){.count = most,
                           .least = row == design->anchor ? most : 0,
                           .most = most,
                           .weight = most * (share + spread * (2 * random_unit(&stream) - 1))};
    }
    if (design->every_edge)
        apportion_by_weight(design->reach, design->rows, recipe_whole(recipe, P_PROFILE));
}

/* In a symmetric matrix a row also has what the windows of later rows hold of its column. `extra` serves
 * to count those windows, as differences. */
static void bound_lengths(struct design *design)
{
    for (int64_t row = 0; design->symmetric && row < design->rows; row++) {
        design->extra[window_start(design, row)].count++;
        design->extra[row].count--;
        design->length[window_start(design, row)].least += has_edge(design, row);
    }
    for (int64_t row = 0, windows = 0; row < design->rows; row++) {
        windows += design->extra[row].count;
        int diagonal = design->diagonal && row < design->cols;
        int taken = design->reserved && row < window_end(design, row);
        design->length[row].least += diagonal + has_edge(design, row);
        design->length[row].most =
            (int32_t)(window_end(design, row) - window_start(design, row) + windows - taken + diagonal);
    }
}

static bool settle_lengths(struct design *design, const struct recipe *recipe, double variation,
                           struct error *error)
{
    bound_lengths(design);
    int64_t least = 0, most = 0;
    for (int64_t row = 0; row < design->rows; row++) {
        least += design->length[row].least;
        most += design->length[row].most;
    }
    double positions = (double)design->rows * (double)design->cols;
    if (design->entries < least || design->entries > most)
        return FAIL(error, ERROR_INVALID,
                    "with this diagonal, bandwidth and profile, --density is from %.3g to %.3g",
                    (double)least / positions, (double)most / positions);
    design->entries -= design->symmetric ? (design->entries - least) % 2 : 0;
    apportion(&(struct quotas){design->length, design->rows, 1, NULL, &design->entries}, variation,
              recipe_seed(recipe, STEP_SIZES));
    return true;
}

/* The configuration model, within the windows. Each row has a stub for each link that it lacks. From the
 * last row up, a row joins its remaining stubs to free ones of the rows in its window. */
struct pairing {
    const struct design *design;
    struct node {
        int32_t first_stub, lacks, last_partner, first_link;
    } * nodes;
    int32_t *owners; /* of the stubs; -1 once joined */
    int32_t *links;
};

static void join_row(struct pairing *pairing, int64_t row)
{
    const struct design *design = pairing->design;
    struct node *nodes = pairing->nodes;
    int64_t first = nodes[window_start(design, row) + has_edge(design, row)].first_stub;
    int64_t stubs = nodes[row].first_stub - first, links = nodes[row + 1].first_link;
    uint64_t stream = random_stream(~design->seed, row);
    for (int64_t tries = (int64_t)TRIES * nodes[row].lacks; stubs > 0 && nodes[row].lacks > 0 && tries > 0;
         tries--) {
        int32_t *owner = &pairing->owners[first + random_below(&stream, stubs)];
        if (*owner < 0 || nodes[*owner].last_partner == row)
            continue;
        nodes[*owner].last_partner = (int32_t)row;
        nodes[*owner].lacks--;
        nodes[row].lacks--;
        pairing->links[links++] = *owner;
        *owner = -1;
    }
    nodes[row].first_link = (int32_t)links;
}

static void list_settled(const void *context, int64_t row, struct listing *listing)
{
    const struct pairing *pairing = context;
    if (has_edge(pairing->design, row))
        listing_add(listing, window_start(pairing->design, row));
    if (pairing->nodes)
        for (int64_t k = pairing->nodes[row + 1].first_link; k < pairing->nodes[row].first_link; k++)
            listing_add(listing, pairing->links[k]);
    else if (pairing->design->reserved && row < pairing->design->cols)
        listing_add(listing, row); /* add_extras drops it if it is only to keep the place free */
}

static bool pair_stubs(struct design *design, struct error *error)
{
    struct pairing pairing = {design, calloc(design->rows + 1, sizeof *pairing.nodes),
                              calloc(design->entries + 1, sizeof(int32_t)),
                              calloc(design->entries / 2 + 1, sizeof(int32_t))};
    bool ok = (pairing.nodes && pairing.owners && pairing.links) || generator_out_of_memory(error);
    for (int64_t row = 0; ok && row < design->rows; row++) {
        struct node *node = &pairing.nodes[row];
        node->lacks = design->length[row].count - design->length[row].least;
        node[1].first_stub = node->first_stub + node->lacks;
        for (int64_t stub = node->first_stub; stub < node[1].first_stub; stub++)
            pairing.owners[stub] = (int32_t)row;
    }
    for (int64_t row = design->rows - 1; ok && row >= 0; row--)
        join_row(&pairing, row);
    ok = ok && pattern_build(&design->settled, list_settled, &pairing, error);
    free(pairing.nodes);
    free(pairing.owners);
    free(pairing.links);
    return ok;
}

/* What a symmetric matrix still lacks is shared out by the room that is left. */
static void settle_extras(struct design *design)
{
    const int32_t *row_ptr = design->settled.row_ptr;
    for (int64_t row = 0; row < design->rows; row++) {
        int32_t room = (int32_t)(window_end(design, row) - window_start(design, row)) -
                       (row_ptr[row + 1] - row_ptr[row]);
        design->extra[row] = (struct quota){
            .count = design->length[row].count - design->length[row].least, .most = room, .weight = room};
    }
    int64_t pairs = (design->entries - (design->diagonal ? design->rows : 0)) / 2;
    if (design->symmetric)
        apportion_by_weight(design->extra, design->rows, pairs - pattern_entries(&design->settled));
}

static void list_features(const void *context, int64_t row, struct listing *listing)
{
    const struct design *design = context;
    const struct pattern *settled = &design->settled;
    struct picker picker = {random_stream(design->seed, row), design->extra[row].count,
                            design->extra[row].most, 0};
    int64_t k = settled->row_ptr[row], end = settled->row_ptr[row + 1], shift = window_start(design, row);
    while (picker.wanted > 0) {
        int64_t free_place = picker_next(&picker);
        for (; k < end && settled->col_idx[k] <= free_place + shift; shift++)
            listing_add(listing, settled->col_idx[k++]);
        listing_add(listing, free_place + shift);
    }
    while (k < end)
        listing_add(listing, settled->col_idx[k++]);
    if (design->symmetric && design->diagonal)
        listing_add(listing, row);
}

/* Leaves the lengths of the rows in `quotas`, which has three for each row. */
static bool realise(struct pattern *pattern, struct quota *quotas, const struct recipe *recipe,
                    double variation, struct error *error)
{
    struct design design = design_of(recipe);
    design.length = memset(quotas, 0, 3 * design.rows * sizeof *quotas);
    design.reach = design.length + design.rows;
    design.extra = design.reach + design.rows;
    *pattern = design.settled = (struct pattern){.rows = design.rows, .cols = design.cols};
    settle_reaches(&design, recipe);
    bool ok = settle_lengths(&design, recipe, variation, error) &&
              (design.symmetric ? pair_stubs(&design, error)
                                : pattern_build(&design.settled, list_settled,
                                                &(struct pairing){.design = &design}, error));
    if (ok)
        settle_extras(&design);
    ok = ok && pattern_build(pattern, list_features, &design, error) &&
         (!design.symmetric || pattern_mirror(pattern, error));
    for (int64_t row = 0; ok && design.symmetric && row < design.rows; row++)
        design.length[row].count = pattern->row_ptr[row + 1] - pattern->row_ptr[row];
    pattern_free(&design.settled);
    return ok;
}

bool make_features(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    int64_t rows = recipe_whole(recipe, P_ROWS);
    struct quota *quotas = calloc(3 * rows, sizeof *quotas);
    if (!quotas)
        return generator_out_of_memory(error);
    double wanted = recipe->of[P_VARIATION], aim = wanted, mean;
    bool ok = realise(pattern, quotas, recipe, aim, error);
    for (int aims = 1; ok && aims < AIMS; aims++) {
        double reached = variation_of(quotas, rows, &mean);
        if (reached >= (1 - SHORTFALL) * wanted || reached == 0)
            break;
        aim *= wanted / reached;
        pattern_free(pattern);
        ok = realise(pattern, quotas, recipe, aim, error);
    }
    ok = ok && check_variation(quotas, rows, wanted, "variation", error);
    free(quotas);
    return ok;
}
