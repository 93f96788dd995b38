#include "kernels/parts/stage/stage.h"

#include "kernels/base/copy.h"
#include "kernels/base/team.h"
#include "kernels/catalog/family.h"
#include "kernels/parts/stage/packing.h"

static bool replace_matrix(struct conversion *conversion, const int32_t *row_order, const int32_t *new_col)
{
    struct rearrangement how = {row_order, new_col, .sort = new_col && !conversion->reproducible,
                                .trace = conversion->updatable};
    struct arena *arena =
        conversion->variant.family->in_place ? &conversion->program->format : &conversion->scratch;
    struct csr copy;
    if (!csr_copy(&conversion->a, &how, conversion->team, arena, &copy))
        return fail_for_memory(conversion->error);
    conversion->a = copy;
    conversion->a_is_scratch = arena == &conversion->scratch;
    struct program *program = conversion->program;
    if (conversion->variant.family->in_place && copy.values && copy.origins)
        program->refills[program->refill_count++] =
            (struct refill){(void *)copy.values, copy.origins, copy.nnz};
    return true;
}

static bool reorder(struct conversion *conversion, struct stage *stage)
{
    int64_t rows = conversion->a.rows;
    enum ordering ordering = conversion->variant.ordering;
    int32_t *order = conversion_array(conversion, ARRAY_PERMUTATION, rows, sizeof *order);
    int32_t *position = conversion_array(conversion, ARRAY_PERMUTATION, rows, sizeof *position);
    if (!order || !position)
        return false;
    if (stage->known_order)
        memcpy(order, stage->known_order, rows * sizeof *order);
    else if (!ordering_compute(ordering, &conversion->a, conversion->team, conversion->scratch.budget, order,
                               conversion->error))
        return false;
#pragma omp parallel for num_threads(team_size_for(conversion->team, rows))
    for (int64_t row = 0; row < rows; row++)
        position[order[row]] = (int32_t)row;

    bool moves_columns = ordering_moves_columns(ordering);
    conversion->program->kernel.order = order;
    *stage = (struct stage){.x_source = moves_columns ? order : NULL, .y_source = position};
    return replace_matrix(conversion, order, moves_columns ? position : NULL);
}

static bool pack(struct conversion *conversion, struct stage *stage)
{
    struct packing packing;
    if (!packing_compute(conversion, conversion->variant.family->sorts_columns, &packing) ||
        !replace_matrix(conversion, NULL, packing.new_col))
        return false;
    conversion->a.cols = packing.used_cols;
    stage->x_source = packing.source;
    return true;
}

bool stage_rearrange(struct conversion *conversion, struct stage *stage)
{
    if (conversion->variant.ordering)
        return reorder(conversion, stage);
    return !variant_packs_x(&conversion->variant) || pack(conversion, stage);
}

/* Returns the staged vector, or NULL. */
static void *add_staging(struct conversion *conversion, task_function *run, enum array_role role,
                         struct staging staging)
{
    struct staging *format = conversion_note(conversion, 1, sizeof *format);
    staging.staged =
        conversion_workspace(conversion, role, staging.count * (conversion->in_panels ? LANES : 1),
                             value_bytes(conversion->a.value_type));
    staging.tasks = conversion->threads;
    if (!format || !staging.staged)
        return NULL;
    *format = staging;
    conversion_add_phase(conversion, (struct phase){run, format, staging.tasks, .staging = true});
    return staging.staged;
}

bool stage_add_input(struct conversion *conversion, const struct stage *stage)
{
    struct staging input = {
        .count = conversion->a.cols, .source = stage->x_source, .scale = conversion->coder.col_scale};
    if (!input.source && !input.scale && !conversion->variant.staged)
        return true;
    task_function *run =
        conversion->in_panels ? COMPLEX_TASK(stage_panel, conversion) : COMPLEX_TASK(stage_input, conversion);
    conversion->program->staged_x = add_staging(conversion, run, ARRAY_STAGED_X, input);
    return conversion->program->staged_x != NULL;
}

bool stage_add_output(struct conversion *conversion, const struct stage *stage)
{
    struct staging output = {.count = conversion->a.rows, .source = stage->y_source};
    /* A row of a panel is about a cache line, so it can go straight to its place. */
    if (!output.source || conversion->in_panels)
        return true;
    conversion->program->staged_y =
        add_staging(conversion, COMPLEX_TASK(stage_output, conversion), ARRAY_STAGED_Y, output);
    return conversion->program->staged_y != NULL;
}
