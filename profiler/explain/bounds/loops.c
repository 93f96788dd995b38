#include "profiler/explain/bounds/steps.h"

#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "kernels/run/task.h"

/* A loop as a kernel, so that it is timed as csr/plain is. Its job has the operands already. */
struct loop {
    struct kernel kernel;
    int threads;
    bool (*job)(void *context, int64_t part);
    void *context;
};

static bool apply_loop(struct kernel *kernel, const void *operands)
{
    (void)operands;
    const struct loop *loop = (const struct loop *)kernel;
    return team_run(team_size(loop->threads), loop->threads, loop->job, loop->context);
}

struct direct {
    const struct csr *a;
    const struct product *product;
    int64_t first_rows[THREADS_MAX + 1];
};

#define SPECIALISED __attribute__((always_inline)) static inline

/* Each caller names constants, so that the accessors become plain loads and the loops test nothing. */
SPECIALISED void multiply_rows(const struct direct *direct, int64_t part, enum value_type type, bool valued)
{
    const struct csr a = *direct->a;
    const void *x = direct->product->x;
    void *y = direct->product->y;
    int64_t row = direct->first_rows[part];
    for (int64_t entry = csr_start(&a, row), end_row = direct->first_rows[part + 1]; row < end_row; row++) {
        double _Complex factor = value_get_complex(x, type, own_column(&a, row));
        double real = 0, imaginary = 0;
        for (int64_t end = csr_start(&a, row + 1); entry < end; entry++) {
            double _Complex value = valued ? value_get_complex(a.values, type, entry) : 1;
            if (value_is_complex(type)) {
                real += __real__ value * __real__ factor - __imag__ value * __imag__ factor;
                imaginary += __real__ value * __imag__ factor + __imag__ value * __real__ factor;
            } else {
                real += __real__ value * __real__ factor;
            }
        }
        value_set_complex(y, type, row, complex_of(real, imaginary));
    }
}

SPECIALISED void multiply_as(const struct direct *direct, int64_t part, enum value_type type)
{
    if (direct->a->values)
        multiply_rows(direct, part, type, true);
    else
        multiply_rows(direct, part, type, false);
}

static bool multiply_part(void *context, int64_t part)
{
    const struct direct *direct = context;
    if (direct->a->value_type == VALUE_F64)
        multiply_as(direct, part, VALUE_F64);
    else if (direct->a->value_type == VALUE_F32)
        multiply_as(direct, part, VALUE_F32);
    else if (direct->a->value_type == VALUE_C128)
        multiply_as(direct, part, VALUE_C128);
    else
        multiply_as(direct, part, VALUE_C64);
    return true;
}

double direct_measure(const struct csr *a, int threads, const struct workbench *workbench, double seconds)
{
    struct direct direct = {.a = a, .product = workbench->operands};
    for (int part = 0; part <= threads; part++)
        direct.first_rows[part] = csr_split(a, part, threads, 0);
    struct loop loop = {{.apply = apply_loop}, threads, multiply_part, &direct};
    return timing_measure(&loop.kernel, workbench, seconds);
}

enum { STREAMS = 5, WRITTEN = STREAMS - 1, LINES_PER_STEP = 64 };

struct streams {
    int threads, passes;
    struct {
        const void *data;
        int64_t bytes;
    } arrays[STREAMS];
};

/* In each step every array advances by the same share of itself, as in a multiply. */
static void stream_once(const struct streams *streams, int64_t part)
{
    int64_t line[STREAMS], end[STREAMS], stride[STREAMS], total = 0;
    for (int i = 0; i < STREAMS; i++) {
        int64_t lines = divide_up(streams->arrays[i].bytes, CACHE_LINE_BYTES);
        line[i] = share_start(lines, part, streams->threads);
        end[i] = share_start(lines, part + 1, streams->threads);
        total += end[i] - line[i];
    }
    int64_t steps = 1 + total / LINES_PER_STEP;
    for (int i = 0; i < STREAMS; i++)
        stride[i] = divide_up(end[i] - line[i], steps);
    for (int64_t step = 0; step < steps; step++) {
        for (int i = 0; i < STREAMS; i++) {
            volatile char *data = (volatile char *)streams->arrays[i].data;
            int64_t first = line[i], stop = min64(first + stride[i], end[i]);
            line[i] = stop;
            if (i == WRITTEN)
                for (int64_t at = first; at < stop; at++)
                    data[at * CACHE_LINE_BYTES] = 0;
            else
                for (int64_t at = first; at < stop; at++)
                    (void)data[at * CACHE_LINE_BYTES];
        }
    }
}

static bool stream_part(void *context, int64_t part)
{
    const struct streams *streams = context;
    for (int pass = 0; pass < streams->passes; pass++)
        stream_once(streams, part);
    return true;
}

double traffic_measure(const struct csr *a, int64_t x_elements, int threads,
                       const struct workbench *workbench, double seconds)
{
    const struct product *product = workbench->operands;
    int64_t element_bytes = (int64_t)value_bytes(a->value_type);
    /* Enough that starting the team does not pass for a lack of bandwidth. */
    int passes = (int)min64(256, 1 + threads * INT64_C(500000) / (a->nnz + a->rows + x_elements));
    struct streams streams = {threads,
                              passes,
                              {{a->values, a->values ? a->nnz * element_bytes : 0},
                               {a->col_idx, a->nnz * (a->wide_col ? 8 : 4)},
                               {a->row_ptr, (a->rows + 1) * (a->wide_ptr ? 8 : 4)},
                               {product->x, x_elements * element_bytes},
                               [WRITTEN] = {product->y, a->rows * element_bytes}}};
    struct loop loop = {{.apply = apply_loop}, threads, stream_part, &streams};
    return timing_measure(&loop.kernel, workbench, seconds) / passes;
}
