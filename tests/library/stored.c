#include "tests/library/stored.h"

#include <stdlib.h>
#include <sys/mman.h>

struct storage storage_draw(uint64_t *seed, bool square)
{
    struct storage storage = {.form = draw_below(seed, STORAGE_FORMS)};
    storage.symmetry = square && draw_one_in(seed, 2) ? draw_between(seed, SPMV_SYMMETRIC, SPMV_SKEW) : 0;
    storage.upper = draw_one_in(seed, 2);
    storage.index_type = draw_between(seed, SPMV_INT32, SPMV_INT64_PTR);
    storage.base = (int)draw_below(seed, 2);
    storage.shuffled = storage.form == AS_COO && draw_one_in(seed, 2);
    storage.block_size = storage.form == AS_BSR ? (int)draw_between(seed, 1, 4) : 1;
    storage.block_layout = draw_below(seed, 2);
    return storage;
}

static int by_column(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    int64_t difference = a->col != b->col ? a->col - b->col : a->source - b->source;
    return (difference > 0) - (difference < 0);
}

static void list_places(struct stored *stored, const struct specimen *s)
{
    const struct storage *storage = &stored->storage;
    struct place *places = stored->places = allocate_or_exit(s->nnz, sizeof *places);
    for (int64_t row = 0; row < s->rows; row++) {
        for (int64_t entry = s->row_ptr[row]; entry < s->row_ptr[row + 1]; entry++) {
            int64_t col = s->col_idx[entry];
            if (storage->symmetry == SPMV_GENERAL || col == row || (col > row) == storage->upper)
                places[stored->count++] = (struct place){row, col, entry};
        }
    }
    if (storage->form == AS_CSC)
        qsort(places, stored->count, sizeof *places, by_column);
    uint64_t seed = s->seed;
    for (int64_t i = 0; storage->shuffled && i < stored->count; i++) {
        struct place moved = places[i], *other = &places[draw_between(&seed, 0, i)];
        places[i] = *other;
        *other = moved;
    }
}

static void seal_pattern(struct stored *stored)
{
    const struct storage *storage = &stored->storage;
    bool by_columns = storage->form == AS_CSC, triplets = storage->form == AS_COO;
    int64_t major_count = triplets ? stored->count : (by_columns ? stored->cols : stored->rows) + 1;
    int64_t *major = allocate_or_exit(major_count, sizeof *major);
    int64_t *minor = allocate_or_exit(stored->count, sizeof *minor);
    for (int64_t i = 0; i < stored->count; i++) {
        struct place place = stored->places[i];
        minor[i] = by_columns ? place.row : place.col;
        if (triplets)
            major[i] = place.row;
        else
            major[(by_columns ? place.col : place.row) + 1]++;
    }
    for (int64_t i = 1; !triplets && i < major_count; i++)
        major[i] += major[i - 1];

    struct array_layout layout = {.base = storage->base};
    bool wide = storage->index_type == SPMV_INT64;
    stored->arrays[SEALED_ROW_PTR] =
        seal_indices(&stored->regions[SEALED_ROW_PTR], major, major_count,
                     triplets ? wide : storage->index_type != SPMV_INT32, layout);
    stored->arrays[SEALED_COL_IDX] =
        seal_indices(&stored->regions[SEALED_COL_IDX], minor, stored->count, wide, layout);
    free(major);
    free(minor);
}

static double _Complex conjugate_if(bool wanted, double _Complex value)
{
    return wanted ? complex_of(__real__ value, -__imag__ value) : value;
}

static double _Complex mirrored(spmv_symmetry symmetry, double _Complex value)
{
    value = conjugate_if(symmetry == SPMV_HERMITIAN, value);
    return symmetry == SPMV_SKEW ? -value : value;
}

/* Gives them the declared symmetry, which blocks of ones have unless it is skew. */
static void mirror_diagonal_blocks(struct stored *stored)
{
    int64_t size = stored->storage.block_size, area = size * size;
    spmv_symmetry symmetry = stored->storage.symmetry;
    if (!stored->values && size > 1 && symmetry == SPMV_SKEW) {
        stored->values = allocate_or_exit(stored->value_count, sizeof *stored->values);
        for (int64_t i = 0; i < stored->value_count; i++)
            stored->values[i] = 1;
    }
    for (int64_t i = 0; stored->values && symmetry != SPMV_GENERAL && i < stored->value_count; i++) {
        int64_t block = i / area, row = i % area / size, col = i % size;
        if (stored->places[block].row == stored->places[block].col && row > col)
            stored->values[i] = mirrored(symmetry, stored->values[block * area + col * size + row]);
    }
}

static void seal_stored_values(struct stored *stored)
{
    mirror_diagonal_blocks(stored);
    stored->arrays[SEALED_VALUES] = seal_values(&stored->regions[SEALED_VALUES], stored->values,
                                                stored->value_count, stored->type, (struct array_layout){0});
}

struct stored stored_create(const struct specimen *specimen, struct storage storage)
{
    storage.block_size = (int)max64(storage.block_size, 1);
    struct stored stored = {storage, specimen->value_type, specimen->rows, specimen->cols, .count = 0};
    list_places(&stored, specimen);
    seal_pattern(&stored);

    int64_t area = storage.block_size * storage.block_size;
    stored.value_count = stored.count * area;
    if (specimen->values)
        stored.values = allocate_or_exit(stored.value_count, sizeof *stored.values);
    for (int64_t i = 0; specimen->values && i < stored.value_count; i++)
        stored.values[i] = specimen->values[stored.places[i / area].source] * (1 + (double)(i % area) / 16);
    seal_stored_values(&stored);
    return stored;
}

struct stored stored_generate(const char *structure, enum value_class value_class, enum value_type type,
                              struct storage storage)
{
    struct specimen specimen = specimen_generate(structure_named(structure), value_class, type, 1);
    struct stored stored = stored_create(&specimen, storage);
    specimen_free(&specimen);
    return stored;
}

void stored_reseal_values(struct stored *stored)
{
    struct guarded old = stored->regions[SEALED_VALUES];
    seal_stored_values(stored);
    guarded_unmap(old);
}

void stored_scramble_values(struct stored *stored, uint64_t *seed)
{
    if (!stored->values)
        stored->values = allocate_or_exit(stored->value_count, sizeof *stored->values);
    for (int64_t i = 0; i < stored->value_count; i++)
        stored->values[i] = draw_number(seed, stored->type);
    stored_reseal_values(stored);
}

void stored_withdraw(const struct stored *stored)
{
    for (int i = 0; i < SEALED_ARRAYS; i++)
        guarded_protect(stored->regions[i], PROT_NONE);
}

spmv_status stored_plan(spmv_plan **plan, const struct stored *stored, spmv_options options)
{
    const struct storage *s = &stored->storage;
    int64_t rows = stored->rows, cols = stored->cols;
    options = with_calls_to_tune(options, min64(rows, cols));
#define ARRAYS_AND_TYPES                                                                                     \
    stored->arrays[SEALED_ROW_PTR], stored->arrays[SEALED_COL_IDX], stored->arrays[SEALED_VALUES],           \
        s->index_type, public_value_types[stored->type], s->base, .symmetry = s->symmetry
    switch (s->form) {
    case AS_CSR:
        return spmv_plan_create(plan, &(spmv_csr){rows, cols, ARRAYS_AND_TYPES}, &options);
    case AS_CSC:
        return spmv_plan_create_csc(plan, &(spmv_csc){rows, cols, ARRAYS_AND_TYPES}, &options);
    case AS_COO:
        return spmv_plan_create_coo(plan, &(spmv_coo){rows, cols, stored->count, ARRAYS_AND_TYPES}, &options);
    default:
        return spmv_plan_create_bsr(
            plan, &(spmv_bsr){rows, cols, ARRAYS_AND_TYPES, s->block_size, s->block_layout}, &options);
    }
#undef ARRAYS_AND_TYPES
}

spmv_plan *stored_plan_with(const struct stored *stored, spmv_options options)
{
    spmv_plan *plan = NULL;
    if (stored_plan(&plan, stored, options) != SPMV_OK)
        fail_msg("planning %s: %s", options.kernel ? options.kernel : "freely", spmv_last_error());
    return plan;
}

/* While the specimen has no columns this counts into row_ptr[row + 2]; then it fills from row_ptr[row + 1].
 */
static void add_entry(struct specimen *s, spmv_operation operation, int64_t row, int64_t col,
                      double _Complex value)
{
    bool forward = operation == SPMV_FORWARD;
    int64_t entry = s->row_ptr[(forward ? row : col) + (s->col_idx ? 1 : 2)]++;
    if (!s->col_idx)
        return;
    s->col_idx[entry] = forward ? col : row;
    s->values[entry] = conjugate_if(operation == SPMV_CONJUGATE_TRANSPOSE, value);
}

static void add_entries(struct specimen *s, spmv_operation operation, const struct stored *stored)
{
    const struct storage *storage = &stored->storage;
    int64_t size = storage->block_size;
    bool by_rows = storage->block_layout == SPMV_ROW_MAJOR;
    for (int64_t i = 0; i < stored->value_count; i++) {
        struct place block = stored->places[i / (size * size)];
        int64_t row = block.row * size + (by_rows ? i / size : i) % size;
        int64_t col = block.col * size + (by_rows ? i : i / size) % size;
        double _Complex value = stored->values ? stored->values[i] : 1;
        add_entry(s, operation, row, col, value);
        if (storage->symmetry != SPMV_GENERAL && block.row != block.col)
            add_entry(s, operation, col, row, mirrored(storage->symmetry, value));
    }
}

struct sealed stored_meaning(const struct stored *stored, spmv_operation operation)
{
    bool forward = operation == SPMV_FORWARD;
    struct specimen s = {.rows = (forward ? stored->rows : stored->cols) * stored->storage.block_size,
                         .cols = (forward ? stored->cols : stored->rows) * stored->storage.block_size,
                         .value_type = stored->type};
    s.row_ptr = allocate_or_exit(s.rows + 2, sizeof *s.row_ptr);
    add_entries(&s, operation, stored);
    for (int64_t row = 0; row < s.rows; row++)
        s.row_ptr[row + 2] += s.row_ptr[row + 1];
    s.nnz = s.row_ptr[s.rows + 1];
    s.col_idx = allocate_or_exit(s.nnz, sizeof *s.col_idx);
    s.values = allocate_or_exit(s.nnz, sizeof *s.values);
    add_entries(&s, operation, stored);
    struct sealed sealed = specimen_seal(&s, (struct array_layout){0});
    specimen_free(&s);
    return sealed;
}

void stored_free(struct stored *stored)
{
    for (int i = 0; i < SEALED_ARRAYS; i++)
        guarded_unmap(stored->regions[i]);
    free(stored->places);
    free(stored->values);
}
