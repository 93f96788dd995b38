#include "tests/support/specimen.h"

#include "tests/support/draw.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

const char *const value_class_names[CLASS_COUNT] = {
    "arbitrary values",
    "values NULL",
    "one value",
    "a value per row",
    "a value per column",
    "a value per diagonal",
    "16 values",
    "256 values",
    "65536 values",
    "values exact in float",
    "mostly one value for each 100 rows",
    "mirror images some ulps apart",
};

/* Entries with one key get one value. */
static uint64_t value_key(enum value_class value_class, bool symmetric, int64_t row, int64_t col)
{
    uint64_t place = symmetric && col < row ? draw_stream(col, row) : draw_stream(row, col);
    switch (value_class) {
    case CLASS_ONE_VALUE:
        return 0;
    case CLASS_PER_ROW:
        return row;
    case CLASS_PER_COLUMN:
        return col;
    case CLASS_PER_DIAGONAL:
        return symmetric ? llabs(col - row) : col - row;
    case CLASS_16_VALUES:
        return place % 16;
    case CLASS_256_VALUES:
        return place % 256;
    case CLASS_65536_VALUES:
        return place % 65536;
    case CLASS_MOSTLY_ONE_VALUE:
        return row == col || place % 16 == 0 ? place : (uint64_t)max64(row, col) / 100;
    default:
        return place;
    }
}

static double _Complex off_by_ulps(double _Complex value, enum value_type type, int64_t ulps)
{
    double part = __real__ value, direction = ulps < 0 ? -INFINITY : INFINITY;
    for (int64_t i = 0; i < llabs(ulps); i++)
        part = value_is_single(type) ? nextafterf((float)part, (float)direction) : nextafter(part, direction);
    return complex_of(part, __imag__ value);
}

struct specimen specimen_generate(const struct structure *structure, enum value_class value_class,
                                  enum value_type value_type, uint64_t seed)
{
    struct specimen s = {.value_type = value_type, .value_class = value_class, .seed = seed};
    structure_generate(structure, &s);
    if (value_class != CLASS_ABSENT)
        s.values = allocate_or_exit(s.nnz, sizeof *s.values);

    enum value_type exact_in = value_type;
    if (value_class == CLASS_EXACT_IN_FLOAT)
        exact_in = value_is_complex(value_type) ? VALUE_C64 : VALUE_F32;
    int64_t marked = draw_below(&s.seed, s.nnz);
    for (int64_t row = 0; row < s.rows; row++) {
        for (int64_t entry = s.row_ptr[row]; entry < s.row_ptr[row + 1]; entry++) {
            int64_t col = s.col_idx[entry];
            uint64_t stream = draw_stream(seed, value_key(value_class, structure->symmetric, row, col));
            if (s.values)
                s.values[entry] = draw_number(&stream, exact_in);
            if (s.values && value_class == CLASS_AS_ASSEMBLED && col > row)
                s.values[entry] = off_by_ulps(s.values[entry], value_type, draw_between(&s.seed, -140, 140));
            if (entry == marked) {
                s.marked_row = row;
                s.marked_col = col;
            }
        }
    }
    return s;
}

bool specimen_has_duplicates(const struct specimen *specimen)
{
    int64_t *end_of_last_user = allocate_or_exit(specimen->cols, sizeof(int64_t));
    bool found = false;
    for (int64_t row = 0; row < specimen->rows; row++) {
        int64_t end = specimen->row_ptr[row + 1];
        for (int64_t entry = specimen->row_ptr[row]; entry < end; entry++) {
            found |= end_of_last_user[specimen->col_idx[entry]] == end;
            end_of_last_user[specimen->col_idx[entry]] = end;
        }
    }
    free(end_of_last_user);
    return found;
}

void specimen_free(struct specimen *specimen)
{
    free(specimen->row_ptr);
    free(specimen->col_idx);
    free(specimen->values);
}

static void *map_array(struct guarded *region, size_t bytes, struct array_layout layout)
{
    *region = guarded_map(bytes);
    return layout.guard_before ? region->start : region->end - bytes;
}

const void *seal_indices(struct guarded *region, const int64_t *indices, int64_t count, bool wide,
                         struct array_layout layout)
{
    void *array = map_array(region, count * (wide ? sizeof(int64_t) : sizeof(int32_t)), layout);
    for (int64_t i = 0; i < count; i++) {
        if (wide)
            ((int64_t *)array)[i] = indices[i] + layout.base;
        else
            ((int32_t *)array)[i] = (int32_t)(indices[i] + layout.base);
    }
    guarded_protect(*region, PROT_READ);
    return array;
}

const void *seal_values(struct guarded *region, const double _Complex *values, int64_t count,
                        enum value_type type, struct array_layout layout)
{
    void *array = map_array(region, count * value_bytes(type), layout);
    for (int64_t i = 0; values && i < count; i++)
        value_set_complex(array, type, i, values[i]);
    guarded_protect(*region, PROT_READ);
    return values ? array : NULL;
}

struct sealed specimen_seal(const struct specimen *specimen, struct array_layout layout)
{
    const struct specimen *s = specimen;
    struct sealed sealed;
    sealed.csr = (struct csr){
        .rows = s->rows,
        .cols = s->cols,
        .nnz = s->nnz,
        .row_ptr =
            seal_indices(&sealed.regions[SEALED_ROW_PTR], s->row_ptr, s->rows + 1, layout.wide_ptr, layout),
        .col_idx = seal_indices(&sealed.regions[SEALED_COL_IDX], s->col_idx, s->nnz, layout.wide_col, layout),
        .values = seal_values(&sealed.regions[SEALED_VALUES], s->values, s->nnz, s->value_type, layout),
        .wide_ptr = layout.wide_ptr,
        .wide_col = layout.wide_col,
        .base = layout.base,
        .value_type = s->value_type,
    };
    return sealed;
}

void sealed_protect(const struct sealed *sealed, int protection)
{
    for (size_t i = 0; i < COUNT_OF(sealed->regions); i++)
        guarded_protect(sealed->regions[i], protection);
}

void sealed_free(struct sealed *sealed)
{
    for (size_t i = 0; i < COUNT_OF(sealed->regions); i++)
        guarded_unmap(sealed->regions[i]);
}
