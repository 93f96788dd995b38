#include "kernels/input/blocks.h"

#include "kernels/base/float_mode.h"
#include "kernels/base/numbers.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* Assembly may sum an entry and its mirror image in different orders. */
enum { ROUNDING_EPSILONS = 64 };

struct inspection {
    const struct input *input;
    const struct normal *normal;
    const void *values;
    struct error *error;
};

static double magnitude(double _Complex value)
{
    double real = fabs(__real__ value);
    double imaginary = fabs(__imag__ value);
    return real > imaginary ? real : imaginary;
}

static double _Complex value_at(const struct inspection *job, int64_t block, int64_t i, int64_t j)
{
    int64_t size = job->input->block_size;
    return job->values
               ? value_get_complex(job->values, job->input->arrays.value_type, (block * size + i) * size + j)
               : 1;
}

/* An entry that should be zero may be what cancellation left, so a difference also passes if it is lost
 * beside the diagonals of both rows. Inf and NaN pass, and show in the product. */
static bool pair_agrees(const struct inspection *job, int64_t block, int64_t i, int64_t j)
{
    double _Complex entry = value_at(job, block, i, j);
    double _Complex image = mirror_image(job->input->mirroring, value_at(job, block, j, i));
    if (entry == image)
        return true;
    double diagonal = fmin(magnitude(value_at(job, block, i, i)), magnitude(value_at(job, block, j, j)));
    double scale = fmax(diagonal, fmax(magnitude(entry), magnitude(image)));
    double epsilon = value_is_single(job->input->arrays.value_type) ? FLT_EPSILON : DBL_EPSILON;
    return !(magnitude(entry - image) > ROUNDING_EPSILONS * epsilon * scale);
}

static bool check_block(const struct inspection *job, int64_t block_row, int64_t block)
{
    static const char *const names[] = {
        [MIRROR_SAME] = "symmetric", [MIRROR_CONJUGATE] = "Hermitian", [MIRROR_NEGATIVE] = "skew"};
    const struct input *input = job->input;
    for (int64_t i = 1; i < input->block_size; i++)
        for (int64_t j = 0; j < i; j++)
            if (!pair_agrees(job, block, i, j))
                return FAIL(job->error, ERROR_MATRIX,
                            "block row %" PRId64
                            ": the diagonal block is not %s; store both of its triangles",
                            block_row + input->arrays.base, names[input->mirroring]);
    return true;
}

/* In the first row of a block row, each block has a run of block_size entries. */
static bool check_rows(void *context, int64_t first_row, int64_t end_row)
{
    const struct inspection *job = context;
    const struct csr *a = &job->normal->a;
    int64_t size = job->input->block_size;
    for (int64_t row = divide_up(first_row, size) * size; row < end_row; row += size)
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry += size)
            if (csr_col(a, entry) == row &&
                !check_block(job, row / size, normal_origin(job->normal, entry) / 2 / (size * size)))
                return false;
    return true;
}

bool blocks_check_symmetry(const struct input *input, const struct normal *normal, const void *values,
                           int threads, struct error *error)
{
    if (input->mirroring == MIRROR_NONE || input->block_size == 1)
        return true;
    bool was_default = float_mode_use_default(true);
    /* Only one thread may write the error. */
    bool symmetric =
        csr_scan(&normal->a, threads, check_rows, &(struct inspection){input, normal, values, NULL}) ||
        check_rows(&(struct inspection){input, normal, values, error}, 0, normal->a.rows);
    float_mode_use_default(was_default);
    return symmetric;
}
