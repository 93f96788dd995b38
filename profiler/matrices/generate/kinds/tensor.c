/* Entries are shared among slices; fibres among slices, in proportion to their entries; and the entries of
 * each slice among its fibres. Positions are drawn last. */
#include "profiler/matrices/generate/generate.h"

#include "profiler/matrices/generate/apportion.h"
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

#include <stdlib.h>

struct census {
    int64_t slices, cols, depth, entries, fibres;
    struct quota *per_slice, *per_fibre;
    int64_t *slice_entries;
};

static struct census census_of(const struct recipe *recipe)
{
    struct census census = {.slices = recipe_whole(recipe, P_ROWS),
                            .cols = recipe_cols(recipe),
                            .depth = recipe_whole(recipe, P_DEPTH)};
    double fibres = (double)census.slices * (double)census.cols;
    census.fibres = llround(recipe->of[P_FIBRE_DENSITY] * fibres);
    census.entries = llround(recipe->of[P_DENSITY] * fibres * (double)census.depth);
    return census;
}

bool check_tensor(const struct recipe *recipe, struct error *error)
{
    struct census census = census_of(recipe);
    double density = recipe->of[P_DENSITY];
    if (census.entries == 0)
        return FAIL(error, ERROR_INVALID, "a density of %g leaves this tensor without an entry", density);
    return (census.fibres <= census.entries && census.entries <= census.fibres * census.depth) ||
           FAIL(error, ERROR_INVALID, "with this density and depth, --fibre-density is from %.3g to %.3g",
                density, fmin(1, density * (double)census.depth));
}

static bool count_slices(const struct census *census, const struct recipe *recipe, struct error *error)
{
    struct quota *slices = census->per_slice;
    for (int64_t i = 0; i < census->slices; i++)
        slices[i].most = (int32_t)min64(census->cols * census->depth, census->entries);
    apportion(&(struct quotas){slices, census->slices, 1, NULL, &census->entries}, recipe->of[P_VARIATION],
              recipe_seed(recipe, STEP_SIZES));
    if (!check_variation(slices, census->slices, recipe->of[P_VARIATION], "variation", error))
        return false;
    int64_t least = 0, most = 0;
    for (int64_t i = 0; i < census->slices; i++) {
        int64_t entries = census->slice_entries[i] = slices[i].count;
        slices[i] = (struct quota){.least = (int32_t)divide_up(entries, census->depth),
                                   .most = (int32_t)min64(entries, census->cols),
                                   .weight = (double)entries};
        least += slices[i].least;
        most += slices[i].most;
    }
    double all = (double)census->slices * (double)census->cols;
    if (census->fibres < least || census->fibres > most)
        return FAIL(error, ERROR_INVALID, "with these slices, --fibre-density is from %.3g to %.3g",
                    (double)least / all, (double)most / all);
    apportion_by_weight(slices, census->slices, census->fibres);
    return true;
}

static bool count_fibres(const struct census *census, const struct pattern *fibres,
                         const struct recipe *recipe, struct error *error)
{
    for (int64_t i = 0; i < census->fibres; i++)
        census->per_fibre[i] = (struct quota){.least = 1, .most = (int32_t)census->depth};
    double variation = recipe->of[P_FIBRE_VARIATION];
    apportion(&(struct quotas){census->per_fibre, census->fibres, census->slices, fibres->row_ptr,
                               census->slice_entries},
              variation, recipe_seed(recipe, STEP_LAYOUT));
    return check_variation(census->per_fibre, census->fibres, variation, "fibre-variation", error);
}

struct placing {
    const struct quota *quotas;
    int64_t places;
    uint64_t seed;
};

static void list_places(const void *context, int64_t row, struct listing *listing)
{
    const struct placing *placing = context;
    struct picker picker = {random_stream(placing->seed, row), placing->quotas[row].count, placing->places,
                            0};
    while (picker.wanted > 0)
        listing_add(listing, picker_next(&picker));
}

bool generate_tensor(struct tensor *tensor, const struct recipe *recipe, struct error *error)
{
    *tensor = (struct tensor){0};
    if (recipe->generator->make)
        return FAIL(error, ERROR_INVALID, "the kind %s is not a tensor", recipe->generator->name);
    if (!recipe_check(recipe, error) || !recipe_check_memory(recipe, error))
        return false;
    struct census census = census_of(recipe);
    census.per_slice = calloc(census.slices, sizeof *census.per_slice);
    census.per_fibre = calloc(census.fibres, sizeof *census.per_fibre);
    census.slice_entries = calloc(census.slices, sizeof *census.slice_entries);
    *tensor = (struct tensor){{.rows = census.slices, .cols = census.cols},
                              {.rows = census.fibres, .cols = census.depth},
                              calloc(census.entries, sizeof *tensor->values)};
    uint64_t seed = recipe_seed(recipe, STEP_PATTERN);
    bool ok = ((census.per_slice && census.per_fibre && census.slice_entries && tensor->values) ||
               generator_out_of_memory(error)) &&
              count_slices(&census, recipe, error) &&
              pattern_build(&tensor->fibres, list_places,
                            &(struct placing){census.per_slice, census.cols, seed}, error) &&
              count_fibres(&census, &tensor->fibres, recipe, error) &&
              pattern_build(&tensor->entries, list_places,
                            &(struct placing){census.per_fibre, census.depth, ~seed}, error) &&
              fill_values(tensor->values, &tensor->entries, recipe, error);
    free(census.per_slice);
    free(census.per_fibre);
    free(census.slice_entries);
    if (!ok)
        tensor_free(tensor);
    return ok;
}

void tensor_free(struct tensor *tensor)
{
    pattern_free(&tensor->fibres);
    pattern_free(&tensor->entries);
    free(tensor->values);
    tensor->values = NULL;
}
