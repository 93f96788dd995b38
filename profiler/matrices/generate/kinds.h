/* The patterns of the kinds, and the steps that finish them. All expect a recipe that has been checked. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_KINDS_H
#define SPMV_PROFILER_MATRICES_GENERATE_KINDS_H

#include "profiler/matrices/generate/recipe.h"

pattern_step make_rmat, make_geometric, make_diagonals, make_stencil, make_mesh, make_cells, make_elements,
    make_scatter, make_cliques, make_saddle, make_quantum, make_features;

recipe_checker check_rmat, check_diagonals, check_stencil, check_mesh, check_scatter, check_cliques,
    check_saddle, check_quantum, check_features, check_tensor;

pattern_step add_extras, renumber, expand_blocks;

/* `values` has room for every entry. */
bool fill_values(double *values, const struct pattern *pattern, const struct recipe *recipe,
                 struct error *error);

static inline struct pattern square_pattern(int64_t rows, bool symmetric)
{
    return (struct pattern){.rows = rows, .cols = rows, .symmetric = symmetric};
}

#endif
