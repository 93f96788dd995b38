/* What scipy.sparse.save_npz(compressed=False) writes for CSR: a zip file of five NumPy arrays. */
#include "kernels/base/numbers.h"
#include "store/matrix/write/writers.h"

#include <archive.h>
#include <archive_entry.h>
#include <endian.h>
#include <inttypes.h>

#if BYTE_ORDER == LITTLE_ENDIAN
#define NATIVE "<"
#else
#define NATIVE ">"
#endif

/* The header is padded so that the data is aligned. The longest is well short of this. */
enum { PREFIX_BYTES = 10, HEADER_BYTES = 128, BATCH_WORDS = 1 << 12, SCALAR = -1 };

struct array {
    const char *name, *type;
    int64_t length; /* or SCALAR */
    size_t item_bytes;
    /* Either the items, or a function that converts the items [first, first + count). */
    const void *items;
    void (*convert)(void *batch, const struct csr *a, int64_t first, int64_t count);
};

static bool has_wide_indices(const struct csr *a)
{
    return needs_wide(a->rows, a->cols, (double)a->nnz);
}

static void convert_pointers(void *batch, const struct csr *a, int64_t first, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        index_set(batch, has_wide_indices(a), i, csr_start(a, first + i));
}

static void convert_columns(void *batch, const struct csr *a, int64_t first, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        index_set(batch, has_wide_indices(a), i, csr_col(a, first + i));
}

static void convert_values(void *batch, const struct csr *a, int64_t first, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        value_set_complex(batch, a->value_type, i, entry_value(a, first + i));
}

static bool add_bytes(struct archive *zip, const void *data, size_t bytes)
{
    return archive_write_data(zip, data, bytes) == (la_ssize_t)bytes;
}

static bool start_array(struct archive *zip, const struct array *array, int64_t items)
{
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return false;
    archive_entry_set_pathname(entry, array->name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, HEADER_BYTES + items * (int64_t)array->item_bytes);
    int status = archive_write_header(zip, entry);
    archive_entry_free(entry);

    char shape[sizeof "-9223372036854775808,"] = "";
    if (array->length != SCALAR)
        snprintf(shape, sizeof shape, "%" PRId64 ",", array->length);
    char header[HEADER_BYTES] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - PREFIX_BYTES, 0};
    int used = PREFIX_BYTES + snprintf(header + PREFIX_BYTES, HEADER_BYTES - PREFIX_BYTES,
                                       "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }",
                                       array->type, shape);
    memset(header + used, ' ', (size_t)(HEADER_BYTES - used));
    header[HEADER_BYTES - 1] = '\n';
    return status == ARCHIVE_OK && add_bytes(zip, header, sizeof header);
}

static bool add_array(struct archive *zip, const struct array *array, const struct csr *a)
{
    int64_t items = array->length == SCALAR ? 1 : array->length;
    if (!start_array(zip, array, items))
        return false;
    if (array->items)
        return add_bytes(zip, array->items, (size_t)items * array->item_bytes);
    union {
        int32_t narrow[2 * BATCH_WORDS];
        int64_t wide[BATCH_WORDS];
        float singles[2 * BATCH_WORDS];
        double values[BATCH_WORDS];
    } batch;
    for (int64_t first = 0, count; first < items; first += count) {
        count = min64(items - first, (int64_t)(sizeof batch / array->item_bytes));
        array->convert(&batch, a, first, count);
        if (!add_bytes(zip, &batch, (size_t)count * array->item_bytes))
            return false;
    }
    return true;
}

static la_ssize_t take_zipped(struct archive *zip, void *stream, const void *data, size_t bytes)
{
    (void)zip;
    return fwrite(data, 1, bytes, stream) == bytes ? (la_ssize_t)bytes : -1;
}

bool npz_print(FILE *stream, const struct writing *writing, struct error *error)
{
    const struct csr *a = writing->a;
    bool wide = has_wide_indices(a);
    static const char *const value_types[VALUE_TYPE_COUNT] = {[VALUE_F64] = NATIVE "f8",
                                                              [VALUE_F32] = NATIVE "f4",
                                                              [VALUE_C128] = NATIVE "c16",
                                                              [VALUE_C64] = NATIVE "c8"};
    const char *index_type = wide ? NATIVE "i8" : NATIVE "i4";
    const int64_t shape[] = {a->rows, a->cols};
    const struct array arrays[] = {
        {"format.npy", "|S3", SCALAR, 3, .items = "csr"},
        {"shape.npy", NATIVE "i8", 2, sizeof *shape, .items = shape},
        {"indptr.npy", index_type, a->rows + 1, index_bytes(wide), .convert = convert_pointers},
        {"indices.npy", index_type, a->nnz, index_bytes(wide), .convert = convert_columns},
        {"data.npy", value_types[a->value_type], a->nnz, value_bytes(a->value_type),
         .convert = convert_values},
    };
    struct archive *zip = archive_write_new();
    bool ok = zip && archive_write_set_format_zip(zip) == ARCHIVE_OK &&
              archive_write_zip_set_compression_store(zip) == ARCHIVE_OK &&
              archive_write_set_bytes_per_block(zip, 0) == ARCHIVE_OK &&
              archive_write_open(zip, stream, NULL, take_zipped, NULL) == ARCHIVE_OK;
    for (size_t i = 0; ok && i < COUNT_OF(arrays); i++)
        ok = add_array(zip, &arrays[i], a);
    if (!ok || archive_write_close(zip) != ARCHIVE_OK) {
        const char *cause = zip ? archive_error_string(zip) : NULL;
        ok = FAIL(error, ERROR_SYSTEM, "cannot make the zip file: %s", cause ? cause : "out of memory");
    }
    archive_write_free(zip);
    return ok;
}
