/* A value is a function of its position, and so is symmetric where the position is taken without order. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

#include <stdlib.h>

struct palette {
    int class;
    uint64_t seed;
    double distinct;
    bool symmetric, dominant;
    int32_t *col_counts; /* NULL unless the values are stochastic */
};

/* Never zero, and of either sign. */
static double signed_value(uint64_t bits)
{
    return (0.5 + unit_of(bits)) * (double)(1 - 2 * (int)(bits & 1));
}

static double value_at(const struct palette *palette, int64_t row, int64_t col)
{
    if (palette->col_counts)
        return 1.0 / palette->col_counts[col];
    uint64_t bits = palette->symmetric ? random_pair(palette->seed, row, col)
                                       : random_stream(palette->seed, (uint64_t)row << 32 | (uint64_t)col);
    double lot = unit_of(bits);
    switch (palette->class) {
    case VALUES_ONES:
        return 1;
    case VALUES_SIGNS:
        return 1 - 2 * (int)(bits & 1);
    case VALUES_COUNTS: /* the smaller, the more common */
        return (double)(1 + (int64_t)(palette->distinct * lot * lot * lot * lot));
    case VALUES_CONSTANT:
        return signed_value(random_stream(palette->seed, palette->symmetric ? llabs(col - row) : col - row));
    case VALUES_FEW:
    case VALUES_THOUSANDS:
        return signed_value(random_stream(~palette->seed, (int64_t)(palette->distinct * lot * lot)));
    case VALUES_FLOATS:
        return (float)signed_value(bits);
    default:
        return signed_value(bits);
    }
}

/* A symmetric matrix with a positive, dominant diagonal is positive definite, by Gershgorin's theorem. */
static void fill_row(double *values, const struct pattern *pattern, const struct palette *palette,
                     int64_t row)
{
    double others = 0, *diagonal = NULL;
    for (int64_t k = pattern->row_ptr[row]; k < pattern->row_ptr[row + 1]; k++) {
        values[k] = value_at(palette, row, pattern->col_idx[k]);
        if (pattern->col_idx[k] == row)
            diagonal = &values[k];
        else
            others += fabs(values[k]);
    }
    /* A whole number keeps the class of the values, and half a unit outweighs any rounding of the sum. */
    if (palette->dominant && diagonal)
        *diagonal = ceil(others + 0.5);
}

static double distinct_values(const struct recipe *recipe)
{
    if (!isnan(recipe->of[P_DISTINCT]))
        return recipe->of[P_DISTINCT];
    if (recipe->of[P_VALUES] == VALUES_COUNTS)
        return 100;
    return recipe->of[P_VALUES] == VALUES_FEW ? 16 : 4096;
}

bool fill_values(double *values, const struct pattern *pattern, const struct recipe *recipe,
                 struct error *error)
{
    struct palette palette = {.class = (int)recipe->of[P_VALUES],
                              .seed = recipe_seed(recipe, STEP_VALUES),
                              .distinct = distinct_values(recipe),
                              .symmetric = recipe_symmetry(recipe) == SYMMETRY_VALUES,
                              .dominant = recipe->of[P_DOMINANT] != 0 || recipe->of[P_DEFINITE] != 0};
    if (palette.class == VALUES_STOCHASTIC) {
        palette.col_counts = calloc(pattern->cols, sizeof *palette.col_counts);
        if (!palette.col_counts)
            return generator_out_of_memory(error);
        for (int64_t k = 0; k < pattern_entries(pattern); k++)
            palette.col_counts[pattern->col_idx[k]]++;
    }
#pragma omp parallel for schedule(dynamic, 1024) num_threads(generator_team(pattern_entries(pattern)))
    for (int64_t row = 0; row < pattern->rows; row++)
        fill_row(values, pattern, &palette, row);
    free(palette.col_counts);
    return true;
}
