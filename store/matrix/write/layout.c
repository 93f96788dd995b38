/* What a writer may leave out of a matrix with sorted rows, and the copies that it may need. */
#include "store/matrix/write/writers.h"

#include "kernels/base/numbers.h"
#include "profiler/core/host/share.h"

bool is_pattern(const struct csr *a)
{
    if (a->nnz == 0 || value_is_complex(a->value_type))
        return false;
    for (int64_t entry = 0; entry < a->nnz; entry++)
        if (csr_value(a, entry) != 1)
            return false;
    return true;
}

static bool have_same_bits(double left, double right)
{
    uint64_t left_bits, right_bits;
    memcpy(&left_bits, &left, sizeof left);
    memcpy(&right_bits, &right, sizeof right);
    return left_bits == right_bits;
}

bool has_image(const struct csr *a, int64_t row, int64_t entry, enum mirroring mirror)
{
    int64_t facing = find_entry(a, csr_col(a, entry), row);
    if (facing < 0)
        return false;
    double _Complex value = entry_value(a, entry), image = entry_value(a, facing);
    return have_same_bits(__real__ image, mirror == MIRROR_NEGATIVE ? -__real__ value : __real__ value) &&
           (!value_is_complex(a->value_type) ||
            have_same_bits(__imag__ image, mirror == MIRROR_SAME ? __imag__ value : -__imag__ value));
}

struct mirror_search {
    const struct csr *a;
    enum mirroring mirror;
    _Atomic int64_t below, above; /* the diagonal */
};

static bool rows_are_mirrored(void *context, int64_t first_row, int64_t end_row)
{
    struct mirror_search *search = context;
    const struct csr *a = search->a;
    int64_t below = 0, above = 0;
    for (int64_t row = first_row; row < end_row; row++) {
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++) {
            int64_t col = csr_col(a, entry);
            below += col < row;
            above += col > row;
            if (col < row && !has_image(a, row, entry, search->mirror))
                return false;
            if (col == row && (search->mirror == MIRROR_NEGATIVE ||
                               (search->mirror == MIRROR_CONJUGATE && __imag__ entry_value(a, entry) != 0)))
                return false;
        }
    }
    search->below += below;
    search->above += above;
    return true;
}

enum mirroring find_mirror(const struct csr *a, int threads, int64_t *triangle_entries)
{
    static const enum mirroring mirrors[] = {MIRROR_SAME, MIRROR_NEGATIVE, MIRROR_CONJUGATE};
    size_t count = COUNT_OF(mirrors) - !value_is_complex(a->value_type);
    for (size_t i = 0; a->rows == a->cols && i < count; i++) {
        struct mirror_search search = {.a = a, .mirror = mirrors[i]};
        if (csr_scan(a, threads, rows_are_mirrored, &search) && search.below == search.above &&
            search.below > 0) {
            *triangle_entries = a->nnz - search.above;
            return mirrors[i];
        }
    }
    return MIRROR_NONE;
}

/* A counting sort. Returns the ends of the copy's rows in starts[1...]. */
static void scatter(const struct csr *a, bool only_lower, int64_t *starts, const struct csr *copy)
{
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++)
            starts[csr_col(a, entry) + 2] += !only_lower || csr_col(a, entry) <= row;
    for (int64_t col = 0; col < a->cols; col++)
        starts[col + 2] += starts[col + 1];
    for (int64_t row = 0; row < a->rows; row++) {
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++) {
            if (only_lower && csr_col(a, entry) > row)
                continue;
            int64_t place = starts[csr_col(a, entry) + 1]++;
            index_set((void *)copy->col_idx, copy->wide_col, place, row);
            value_set_complex((void *)copy->values, copy->value_type, place, entry_value(a, entry));
        }
    }
}

static void sum_duplicates(int64_t *starts, struct csr *copy)
{
    int64_t kept = 0, entry = 0;
    for (int64_t row = 0; row < copy->rows; row++) {
        for (int64_t row_start = kept; entry < starts[row + 1]; entry++) {
            double _Complex value = entry_value(copy, entry);
            if (kept > row_start && csr_col(copy, kept - 1) == csr_col(copy, entry))
                value += entry_value(copy, --kept);
            index_set((void *)copy->col_idx, copy->wide_col, kept, csr_col(copy, entry));
            value_set_complex((void *)copy->values, copy->value_type, kept++, value);
        }
        starts[row + 1] = kept;
    }
    copy->nnz = kept;
}

bool transpose(const struct csr *a, bool only_lower, struct arena *arena, struct csr *copy,
               struct error *error)
{
    *copy = (struct csr){.rows = a->cols,
                         .cols = a->rows,
                         .wide_ptr = true,
                         .wide_col = a->rows > INT32_MAX,
                         .value_type = value_is_complex(a->value_type) ? VALUE_C128 : VALUE_F64};
    size_t entry_bytes = index_bytes(copy->wide_col) + value_bytes(copy->value_type);
    double bytes = (double)a->cols * sizeof(int64_t) + (double)a->nnz * (double)entry_bytes;
    int64_t *starts =
        bytes < (double)share_free_bytes() ? arena_alloc(arena, a->cols + 2, sizeof *starts) : NULL;
    if (!starts || !(copy->col_idx = arena_alloc(arena, a->nnz + 1, index_bytes(copy->wide_col))) ||
        !(copy->values = arena_alloc(arena, a->nnz + 1, value_bytes(copy->value_type))))
        return FAIL(error, ERROR_NO_MEMORY, "out of memory: ordering the matrix by column takes %.0f MiB",
                    bytes / (1 << 20));
    copy->row_ptr = starts;
    scatter(a, only_lower, starts, copy);
    sum_duplicates(starts, copy);
    return true;
}
