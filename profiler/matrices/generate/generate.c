#include "profiler/matrices/generate/generate.h"

#include "profiler/matrices/generate/kinds.h"

#include <stdlib.h>

static bool orient(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    if (recipe_symmetry(recipe) != SYMMETRY_NATURAL)
        return pattern_mirror(pattern, error);
    if (recipe->of[P_TRANSPOSE] == 0)
        return true;
    struct pattern old = *pattern;
    bool ok = pattern_transpose(pattern, &old, error);
    pattern_free(&old);
    return ok;
}

bool generate_matrix(struct csr *a, const struct recipe *recipe, struct error *error)
{
    *a = (struct csr){0};
    if (!recipe->generator->make)
        return FAIL(error, ERROR_INVALID, "a %s is not a matrix", recipe->generator->name);
    struct pattern pattern = {0};
    bool ok = recipe_check(recipe, error) && recipe_check_memory(recipe, error) &&
              recipe->generator->make(&pattern, recipe, error) && add_extras(&pattern, recipe, error) &&
              orient(&pattern, recipe, error) && renumber(&pattern, recipe, error) &&
              expand_blocks(&pattern, recipe, error);
    double *values = ok ? malloc((pattern_entries(&pattern) + 1) * sizeof *values) : NULL;
    if (!ok || !(values ? fill_values(values, &pattern, recipe, error) : generator_out_of_memory(error))) {
        free(values);
        pattern_free(&pattern);
        return false;
    }
    *a = (struct csr){.rows = pattern.rows,
                      .cols = pattern.cols,
                      .nnz = pattern_entries(&pattern),
                      .row_ptr = pattern.row_ptr,
                      .col_idx = pattern.col_idx,
                      .values = values,
                      .value_type = VALUE_F64};
    return true;
}

void generated_free(struct csr *a)
{
    free((void *)a->row_ptr);
    free((void *)a->col_idx);
    free((void *)a->values);
    *a = (struct csr){0};
}
