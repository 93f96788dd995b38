#include "profiler/matrices/image/density.h"

#include "kernels/base/numbers.h"
#include "kernels/base/team.h"

#include <stdlib.h>

/* Returns the greatest count in the line. */
static int64_t count_line(const struct density *density, const struct csr *a, const int32_t *order,
                          const int32_t *new_col, int y)
{
    int64_t side = density->cell_side;
    int64_t *counts = density->counts + (int64_t)y * density->width;
    for (int64_t place = y * side; place < min64((y + 1) * side, a->rows); place++) {
        int64_t row = order ? order[place] : place;
        for (int64_t entry = csr_start(a, row), end = csr_start(a, row + 1); entry < end; entry++) {
            int64_t col = csr_col(a, entry);
            counts[(new_col ? new_col[col] : col) / side]++;
        }
    }
    int64_t most = 0;
    for (int x = 0; x < density->width; x++)
        most = max64(most, counts[x]);
    return most;
}

bool density_compute(struct density *density, const struct csr *a, const int32_t *order,
                     const int32_t *new_col, int cells, int threads, struct error *error)
{
    int64_t side = max64(1, divide_up(max64(a->rows, a->cols), cells));
    *density = (struct density){.width = (int)max64(1, divide_up(a->cols, side)),
                                .height = (int)max64(1, divide_up(a->rows, side)),
                                .cell_side = side};
    density->counts = calloc((size_t)density->width * density->height, sizeof *density->counts);
    if (!density->counts)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory");
    int64_t most = 0;
#pragma omp parallel for num_threads(team_size_for(threads, a->nnz + a->rows)) schedule(dynamic)             \
    reduction(max                                                                                            \
              : most)
    for (int y = 0; y < density->height; y++)
        most = max64(most, count_line(density, a, order, new_col, y));
    density->most = most;
    return true;
}

void density_free(struct density *density)
{
    free(density->counts);
    density->counts = NULL;
}
