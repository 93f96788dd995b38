#include "kernels/kernel.h"

#include "kernels/base/structure.h"
#include "kernels/base/team.h"
#include "kernels/family.h"
#include "kernels/stage/stage.h"

struct kernel {
    struct program program; /* its notes hold this struct */
};

static bool fits_32_bits(const struct csr *a)
{
    return a->rows <= CONVERTED_SIDE_MAX && a->cols <= CONVERTED_SIDE_MAX &&
           (a->nnz <= CONVERTED_SIDE_MAX || csr_longest_row(a, 0, a->rows) <= CONVERTED_SIDE_MAX);
}

static bool convert(struct conversion *conversion, const int32_t *known_order)
{
    const struct variant *variant = &conversion->variant;
    if (!variant_reads_in_place(variant) && !fits_32_bits(&conversion->a))
        return conversion_decline(conversion, "a side or a row of the matrix is too long for 32-bit indices");

    struct stage stage = {.known_order = known_order};
    if (!stage_rearrange(conversion, &stage))
        return false;
    if (variant->symmetric) {
        if (!conversion_sort_rows(conversion))
            return false;
        if (!csr_is_symmetric(&conversion->a, conversion->team))
            return conversion_decline(conversion, "the matrix is not exactly symmetric, or has duplicates");
    }
    if (!coder_prepare(conversion))
        return false;
    return stage_add_input(conversion, &stage) && variant->family->convert(conversion) &&
           stage_add_output(conversion, &stage);
}

struct kernel *kernel_create(const struct csr *a, const struct variant *variant,
                             const struct problem *problem, struct budget *budget, struct error *error)
{
    return kernel_create_mapped(a, variant, problem, budget, NULL, error);
}

struct kernel *kernel_create_mapped(const struct csr *a, const struct variant *variant,
                                    const struct problem *problem, struct budget *budget,
                                    struct array_map *map, struct error *error)
{
    if (!registry_accepts(variant, problem, error))
        return NULL;
    struct program program = {.threads = problem->threads,
                              .rows = a->rows,
                              .value_type = a->value_type,
                              .isa = variant->isa,
                              .in_panels = works_in_panels(variant, problem),
                              .format = {.budget = budget}};
    int64_t vectors = program.in_panels ? min64(problem->vectors, LANES) : 1;
    program.traffic_bytes = (a->rows + a->cols) * vectors * (int64_t)value_bytes(a->value_type);
    struct conversion conversion = {.a = *a,
                                    .variant = *variant,
                                    .threads = problem->threads,
                                    .team = team_size_for(problem->threads, a->nnz + a->rows),
                                    .reproducible = problem->reproducible,
                                    .updatable = problem->updatable && !variant->coding &&
                                                 (!variant->symmetric || problem->stays_symmetric) &&
                                                 a->nnz < UINT32_MAX,
                                    .in_panels = program.in_panels,
                                    .program = &program,
                                    .scratch = {.budget = budget},
                                    .map = map,
                                    .error = error};
    struct kernel *kernel = conversion_note(&conversion, 1, sizeof *kernel);
    const int32_t *order = variant->ordering == ORDER_GIVEN ? problem->given_order : problem->known_order;
    bool converted = kernel && convert(&conversion, order);
    arena_release(&conversion.scratch);
    if (!converted) {
        arena_release(&program.format);
        arena_release(&program.notes);
        return NULL;
    }
    kernel->program = program;
    return kernel;
}

void kernel_multiply(struct kernel *kernel, double _Complex alpha, const void *x, double _Complex beta,
                     void *y)
{
    program_run(&kernel->program,
                &(struct product){x, y, alpha, beta, .vectors = 1, .x_row_stride = 1, .y_row_stride = 1},
                NULL);
}

double _Complex kernel_multiply_dot(struct kernel *kernel, double _Complex alpha, const void *x,
                                    double _Complex beta, void *y)
{
    double _Complex dot = 0;
    program_run(&kernel->program,
                &(struct product){x, y, alpha, beta, .vectors = 1, .x_row_stride = 1, .y_row_stride = 1},
                &dot);
    return dot;
}

void kernel_multiply_many(struct kernel *kernel, const struct product *product)
{
    program_run_many(&kernel->program, product);
}

bool kernel_works_in_panels(const struct kernel *kernel)
{
    return kernel->program.in_panels;
}

bool kernel_refill(struct kernel *kernel, const void *values)
{
    return program_refill(&kernel->program, values);
}

int64_t kernel_bytes(const struct kernel *kernel)
{
    return kernel->program.format.bytes;
}

int64_t kernel_traffic_bytes(const struct kernel *kernel)
{
    return kernel->program.traffic_bytes;
}

const int32_t *kernel_order(const struct kernel *kernel)
{
    return kernel->program.order;
}

const struct program *kernel_program(const struct kernel *kernel)
{
    return &kernel->program;
}

void kernel_destroy(struct kernel *kernel)
{
    if (!kernel)
        return;
    struct arena notes = kernel->program.notes;
    arena_release(&kernel->program.format);
    arena_release(&notes);
}
