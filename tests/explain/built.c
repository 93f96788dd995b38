#include "tests/explain/built.h"

#include "kernels/base/numbers.h"
#include "profiler/core/features/features.h"
#include "tests/support/validate.h"

enum { LINE_DOUBLES = 8, LONG_ROW_FACTOR = 15 };

static int64_t row_length(enum build build, int64_t rows, int64_t row)
{
    if (build == BUILD_LONG_ROW)
        return row == 0 ? LONG_ROW_FACTOR * rows : 1;
    return build == BUILD_BAND ? 16 : 4;
}

static int64_t column_count(enum build build, int64_t rows, int64_t nnz)
{
    return build == BUILD_STRIDED    ? LINE_DOUBLES * nnz
           : build == BUILD_LONG_ROW ? LONG_ROW_FACTOR * rows
                                     : rows + 16;
}

static int64_t column_of(enum build build, const struct csr *a, int64_t row, int64_t place)
{
    int64_t entry = csr_start(a, row) + place, quarter = a->cols / 4;
    if (build == BUILD_STRIDED)
        return LINE_DOUBLES * entry;
    if (build == BUILD_SCATTERED || (build == BUILD_LOPSIDED && 2 * row < a->rows))
        return place * quarter + (int64_t)(scramble(entry) % quarter);
    return row + place;
}

bool built_create(struct built *built, enum build build, int64_t rows, enum value_type type, int threads,
                  struct error *error)
{
    *built = (struct built){.memory = {.small_pages = true}, .request = {.calls = DEFAULT_CALLS}};
    int32_t *row_ptr = arena_alloc(&built->memory, rows + 1, sizeof *row_ptr);
    if (!row_ptr)
        return fail_for_memory(error);
    for (int64_t row = 0; row < rows; row++)
        row_ptr[row + 1] = row_ptr[row] + (int32_t)row_length(build, rows, row);
    int64_t nnz = row_ptr[rows];
    int32_t *col_idx = arena_alloc(&built->memory, nnz, sizeof *col_idx);
    void *values = arena_alloc(&built->memory, nnz, value_bytes(type));
    if (!col_idx || !values)
        return fail_for_memory(error);
    struct csr *a = &built->a;
    *a =
        (struct csr){rows, column_count(build, rows, nnz), nnz, row_ptr, col_idx, values, .value_type = type};
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t entry = row_ptr[row]; entry < row_ptr[row + 1]; entry++) {
            col_idx[entry] = (int32_t)column_of(build, a, row, entry - row_ptr[row]);
            value_set_complex(values, type, entry, complex_of(1 / (double)(entry + 3), 1));
        }
    }
    share_detect(&built->request.share, threads);
    return csr_validate(a, 1, error) &&
           features_extract(a, 1, FEATURES_THOROUGH, NULL, &built->request.traits,
                            &built->request.fingerprint, error);
}
