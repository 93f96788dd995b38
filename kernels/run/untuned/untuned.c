#include "kernels/run/untuned/untuned.h"

#include "kernels/base/team_watch.h"
#include "kernels/families/csr/panel.h"
#include "kernels/run/program.h"

void untuned_multiply(const struct untuned *untuned, const struct product *product)
{
    const struct csr *a = untuned->a;
    struct program program = {.phase_count = 1,
                              .threads = untuned->threads,
                              .rows = untuned->transposed ? a->cols : a->rows,
                              .value_type = a->value_type,
                              .isa = untuned->isa};
    struct panel_format panels = {*a, untuned->threads, .in_order = true};
    program.in_panels =
        product->vectors > 1 && product->x_vector_stride == 1 && !untuned->transposed && !untuned->conjugated;
    struct phase *phase = &program.phases[0];
    *phase = (struct phase){COMPLEX_TASK_FOR(untuned_rows, a->value_type, untuned->isa), untuned,
                            .tasks = untuned->threads};
    if (untuned->transposed)
        phase->run = COMPLEX_TASK_FOR(untuned_columns, a->value_type, untuned->isa);
    if (program.in_panels)
        *phase = (struct phase){COMPLEX_TASK_FOR(csr_panel, a->value_type, untuned->isa), &panels,
                                .tasks = panels.tasks};
    if (untuned->threads > 1)
        team_expect(a->nnz + a->rows);
    program_run(&program, product);
}
