/* The matrices of scipy.sparse.save_npz. Its arrays are named after the attributes of each storage scheme. */
#include "kernels/base/numbers.h"
#include "store/matrix/assemble/assemble.h"
#include "store/matrix/formats/formats.h"
#include "store/matrix/formats/npz/array.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FORMAT, SHAPE, DATA, INDPTR, INDICES, ROW, COL, OFFSETS, ARRAYS };

struct npz {
    struct source *source;
    struct npy arrays[ARRAYS];
    int64_t rows, cols;
    struct triplets triplets;
    bool rounded;
};

bool npz_recognise(const struct source *source)
{
    enum { NAME_LENGTH_AT = 26, NAME_AT = 30 }; /* in the header of the first member */
    const unsigned char *head = source->head;
    if (source->head_bytes < NAME_AT || memcmp(head, "PK\3\4", 4) != 0)
        return false;
    size_t name_end = NAME_AT + (size_t)(head[NAME_LENGTH_AT] | head[NAME_LENGTH_AT + 1] << 8);
    return name_end <= source->head_bytes && memcmp(head + name_end - 4, ".npy", 4) == 0;
}

/* `length` is that of its first axis, or negative for any. */
static bool expect(struct npz *npz, int which, int axes, int64_t length)
{
    const struct npy *array = &npz->arrays[which];
    if (!array->data)
        return REFUSE(npz->source, WHOLE_FILE,
                      "there is no array '%s'; save the matrix with scipy.sparse.save_npz", array->name);
    if (!strchr(which == DATA ? "biufc" : "iu", array->kind))
        return REFUSE(npz->source, WHOLE_FILE, "the array '%s' should hold %s", array->name,
                      which == DATA ? "numbers" : "integers");
    if (array->axes != axes)
        return REFUSE(npz->source, WHOLE_FILE, "the array '%s' has %d dimensions, not %d", array->name,
                      array->axes, axes);
    if (length >= 0 && array->shape[0] != length)
        return REFUSE(npz->source, WHOLE_FILE, "the array '%s' has length %" PRId64 ", not %" PRId64,
                      array->name, array->shape[0], length);
    return true;
}

static bool get_within(struct npz *npz, int which, int64_t item, int64_t least, int64_t most, int64_t *value)
{
    const struct npy *array = &npz->arrays[which];
    *value = npy_integer(array, item);
    if (*value < 0 && array->kind == 'u')
        return REFUSE(npz->source, WHOLE_FILE, "%s[%" PRId64 "] is too large", array->name, item);
    return (*value >= least && *value <= most) ||
           REFUSE(npz->source, WHOLE_FILE, "%s[%" PRId64 "] is %" PRId64 ", outside %" PRId64 " to %" PRId64,
                  array->name, item, *value, least, most);
}

/* The arrays stay in memory while the entries are gathered. */
static bool make_room(struct npz *npz)
{
    const struct npy *data = &npz->arrays[DATA];
    enum value_type type = data->kind == 'c' ? VALUE_C128 : VALUE_F64;
    size_t position_bytes = 2 * index_bytes(needs_wide(npz->rows, npz->cols, 0));
    double bytes = (double)data->items * (double)(position_bytes + value_bytes(type));
    for (int which = 0; which < ARRAYS; which++)
        bytes += (double)npz->arrays[which].items * npz->arrays[which].item_bytes;
    return source_afford(npz->source, WHOLE_FILE, bytes) &&
           triplets_create(&npz->triplets, npz->source, WHOLE_FILE, npz->rows, npz->cols, data->items,
                           MIRROR_NONE, type);
}

/* The value at [outer, middle, inner], where an array with fewer axes has 0 for those that it lacks. */
static double _Complex data_at(struct npz *npz, int64_t outer, int64_t middle, int64_t inner)
{
    const struct npy *data = &npz->arrays[DATA];
    int64_t middles = data->axes > 1 ? data->shape[1] : 1, inners = data->axes > 2 ? data->shape[2] : 1;
    int64_t item = data->fortran_order ? (inner * middles + middle) * data->shape[0] + outer
                                       : (outer * middles + middle) * inners + inner;
    return npy_value(data, item, &npz->rounded);
}

/* CSR and CSC are BSR with blocks of one entry. A major line is a row of blocks, or in CSC a column. */
static bool read_compressed(struct npz *npz, bool by_column, int64_t height, int64_t width)
{
    int64_t majors = (by_column ? npz->cols : npz->rows) / height,
            minors = (by_column ? npz->rows : npz->cols) / width;
    int64_t blocks = npz->arrays[DATA].shape[0], block, end;
    if (!expect(npz, INDPTR, 1, majors + 1) || !expect(npz, INDICES, 1, blocks) ||
        !get_within(npz, INDPTR, 0, 0, 0, &block) || !make_room(npz))
        return false;
    for (int64_t major = 0; major < majors; major++) {
        if (!get_within(npz, INDPTR, major + 1, block, blocks, &end))
            return false;
        for (int64_t minor; block < end; block++) {
            if (!get_within(npz, INDICES, block, 0, minors - 1, &minor))
                return false;
            int64_t top = (by_column ? minor : major) * height, left = (by_column ? major : minor) * width;
            for (int64_t down = 0; down < height; down++)
                for (int64_t across = 0; across < width; across++)
                    triplets_add(&npz->triplets, top + down, left + across,
                                 data_at(npz, block, down, across));
        }
    }
    if (block < blocks)
        source_warn(npz->source, WARNING_SURPLUS_DATA, WHOLE_FILE,
                    "the data past the end of indptr is ignored, as SciPy ignores it");
    return true;
}

static bool read_csr(struct npz *npz)
{
    return expect(npz, DATA, 1, -1) && read_compressed(npz, false, 1, 1);
}

static bool read_csc(struct npz *npz)
{
    return expect(npz, DATA, 1, -1) && read_compressed(npz, true, 1, 1);
}

static bool read_bsr(struct npz *npz)
{
    if (!expect(npz, DATA, 3, -1))
        return false;
    int64_t height = npz->arrays[DATA].shape[1], width = npz->arrays[DATA].shape[2];
    if (height == 0 || width == 0 || npz->rows % height || npz->cols % width)
        return REFUSE(npz->source, WHOLE_FILE, "blocks of %" PRId64 " x %" PRId64 " do not tile the matrix",
                      height, width);
    return read_compressed(npz, false, height, width);
}

static bool read_coo(struct npz *npz)
{
    int64_t entries = npz->arrays[DATA].items, row, col;
    if (!expect(npz, DATA, 1, -1) || !expect(npz, ROW, 1, entries) || !expect(npz, COL, 1, entries) ||
        !make_room(npz))
        return false;
    for (int64_t entry = 0; entry < entries; entry++) {
        if (!get_within(npz, ROW, entry, 0, npz->rows - 1, &row) ||
            !get_within(npz, COL, entry, 0, npz->cols - 1, &col))
            return false;
        triplets_add(&npz->triplets, row, col, data_at(npz, entry, 0, 0));
    }
    return true;
}

/* data[k, j] is in column j of diagonal offsets[k]. A diagonal cannot leave a position out, so its zeros are
 * not entries. */
static bool read_dia(struct npz *npz)
{
    const int64_t *shape = npz->arrays[DATA].shape;
    if (!expect(npz, DATA, 2, -1) || !expect(npz, OFFSETS, 1, shape[0]) || !make_room(npz))
        return false;
    for (int64_t diagonal = 0, offset; diagonal < shape[0]; diagonal++) {
        if (!get_within(npz, OFFSETS, diagonal, -SIDE_MAX, SIDE_MAX, &offset))
            return false;
        for (int64_t col = max64(0, offset); col < min64(min64(shape[1], npz->cols), npz->rows + offset);
             col++) {
            double _Complex value = data_at(npz, diagonal, col, 0);
            if (value != 0)
                triplets_add(&npz->triplets, col - offset, col, value);
        }
    }
    return true;
}

/* People also call numpy.savez with the attributes themselves, and leave out the name of the scheme. */
static bool read_unnamed_scheme(struct npz *npz)
{
    source_warn(npz->source, WARNING_UNNAMED_SCHEME, WHOLE_FILE,
                "there is no array 'format'; the other arrays show what it is");
    if (npz->arrays[ROW].data)
        return read_coo(npz);
    if (npz->rows == npz->cols)
        return REFUSE(
            npz->source, WHOLE_FILE,
            "there is no array 'format' to tell CSR from CSC; save the matrix with scipy.sparse.save_npz");
    return npz->arrays[INDPTR].items == npz->cols + 1 ? read_csc(npz) : read_csr(npz);
}

static bool read_scheme(struct npz *npz)
{
    static const struct {
        const char *name;
        bool (*read)(struct npz *npz);
    } schemes[] = {
        {"csr", read_csr}, {"csc", read_csc}, {"bsr", read_bsr}, {"coo", read_coo}, {"dia", read_dia}};
    if (!expect(npz, SHAPE, 1, -1))
        return false;
    if (npz->arrays[SHAPE].items != 2)
        return REFUSE(npz->source, WHOLE_FILE, "this is a %" PRId64 "-dimensional array, not a matrix",
                      npz->arrays[SHAPE].items);
    if (!get_within(npz, SHAPE, 0, 0, SIDE_MAX, &npz->rows) ||
        !get_within(npz, SHAPE, 1, 0, SIDE_MAX, &npz->cols))
        return false;
    if (!npz->arrays[FORMAT].data)
        return read_unnamed_scheme(npz);
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (npy_says(&npz->arrays[FORMAT], schemes[i].name))
            return schemes[i].read(npz);
    return REFUSE(npz->source, WHOLE_FILE, "the array 'format' is not csr, csc, bsr, coo or dia");
}

bool npz_read(struct source *source, struct matrix *matrix)
{
    static const char *const names[ARRAYS] = {"format",  "shape", "data", "indptr",
                                              "indices", "row",   "col",  "offsets"};
    struct npz npz = {.source = source};
    for (int which = 0; which < ARRAYS; which++)
        npz.arrays[which].name = names[which];
    bool ok = npy_unzip(source, npz.arrays, ARRAYS) && read_scheme(&npz);
    for (int which = 0; which < ARRAYS; which++)
        free(npz.arrays[which].data);
    if (npz.rounded)
        source_warn(source, WARNING_ROUNDED, WHOLE_FILE,
                    "some values do not fit in double precision, and are rounded");
    ok = ok && triplets_finish(&npz.triplets, source, matrix);
    triplets_free(&npz.triplets);
    const struct npy *data = &npz.arrays[DATA];
    matrix->file_is_single = (data->kind == 'f' || data->kind == 'c') &&
                             data->item_bytes <= parts_of(data->kind == 'c') * (int)sizeof(float);
    return ok;
}
