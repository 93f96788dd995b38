#include "profiler/core/measure/row_sample.h"

#include "kernels/base/numbers.h"

double row_sample_share(const struct csr *a, const struct machine *machine)
{
    enum { TIMES_THE_CACHE = 3, BYTES_PER_ENTRY = 8 };
    const struct memory_level *last = &machine->levels[machine->level_count - 2];
    double cache_bytes = (double)(last->size_bytes * max64(1, machine->cpus / last->sharing_cpus));
    double share = TIMES_THE_CACHE * cache_bytes / BYTES_PER_ENTRY / (double)max64(1, a->nnz);
    return share <= 0.25 ? share : 1;
}

bool row_sample_suits(const struct variant *variant)
{
    return !variant->symmetric && !variant->ordering && !variant_packs_x(variant) &&
           variant->coding != CODING_COLUMN;
}

bool row_sample_take(const struct csr *a, double share, struct arena *arena, struct csr *sample)
{
    /* A multiple of every side of a block, so that blocks stay aligned. */
    enum { UNIT_ROWS = 840, PARTS = 1 << 16 };
    int64_t half = (int64_t)(share * PARTS / 2) + 1;
    int64_t first_row = csr_split(a, PARTS / 2 - half, PARTS, 0) / UNIT_ROWS * UNIT_ROWS;
    int64_t rows = csr_split(a, PARTS / 2 + half, PARTS, 0) - first_row, first = csr_start(a, first_row);
    void *row_ptr = arena_alloc(arena, rows + 1, a->wide_ptr ? sizeof(int64_t) : sizeof(int32_t));
    if (!row_ptr)
        return false;
    for (int64_t row = 0; row <= rows; row++)
        index_set(row_ptr, a->wide_ptr, row, csr_start(a, first_row + row) - first + a->base);
    *sample = *a;
    sample->rows = rows;
    sample->row_ptr = row_ptr;
    sample->nnz = csr_start(sample, rows);
    sample->col_idx = (const char *)a->col_idx + first * (a->wide_col ? sizeof(int64_t) : sizeof(int32_t));
    sample->values = a->values ? (const char *)a->values + first * value_bytes(a->value_type) : NULL;
    return true;
}
