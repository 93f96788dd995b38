/* Only the directory at the end of a zip file says for certain where each member ends. A pipe cannot seek to
 * it, so the whole file is held in memory until its arrays are out. */
#include "store/matrix/formats/npz/array.h"

#include <archive.h>
#include <archive_entry.h>
#include <inttypes.h>
#include <stdlib.h>

#define NPY_MAGIC "\x93NUMPY"

enum { FIRST_BYTES = 1 << 16, HEADER_BYTES_MAX = 10000, DEFLATE_RATIO_MAX = 1032 };

struct zip {
    struct source *source;
    char *data;
    int64_t bytes;
    double held_bytes; /* with the arrays so far */
    struct archive *archive;
};

static bool load_file(struct zip *zip)
{
    struct source *source = zip->source;
    int64_t capacity = source->size_bytes >= 0 ? source->size_bytes + 1 : FIRST_BYTES;
    for (;; capacity += capacity / 2 + 1) {
        if (!source_afford(source, WHOLE_FILE, (double)capacity))
            return false;
        char *data = realloc(zip->data, (size_t)capacity);
        if (!data)
            return OUT_OF_MEMORY(source);
        zip->data = data;
        int64_t got = source_read(source, data + zip->bytes, capacity - zip->bytes);
        if (got < 0)
            return false;
        zip->bytes += got;
        zip->held_bytes = (double)zip->bytes;
        if (zip->bytes < capacity)
            return source_finish(source);
    }
}

static bool refuse_damage(struct zip *zip, const struct npy *array)
{
    return REFUSE(zip->source, WHOLE_FILE, "the array '%s' is cut short, damaged or encrypted", array->name);
}

static bool extract(struct zip *zip, const struct npy *array, void *buffer, int64_t bytes)
{
    for (int64_t done = 0; done < bytes;) {
        la_ssize_t got = archive_read_data(zip->archive, (char *)buffer + done, (size_t)(bytes - done));
        if (got <= 0)
            return refuse_damage(zip, array);
        done += got;
    }
    return true;
}

/* The magic string, a version, and the length of the dictionary in two bytes or, from version 2 on, four. */
static bool read_header(struct zip *zip, struct npy *array, int64_t *header_bytes)
{
    enum { VERSION_AT = sizeof NPY_MAGIC - 1, LENGTH_AT = VERSION_AT + 2 };
    unsigned char prefix[LENGTH_AT], length[4] = {0};
    if (!extract(zip, array, prefix, sizeof prefix))
        return false;
    if (memcmp(prefix, NPY_MAGIC, VERSION_AT) != 0 || prefix[VERSION_AT] < 1 || prefix[VERSION_AT] > 3)
        return REFUSE(zip->source, WHOLE_FILE, "the array '%s' is in no known version of NumPy's format",
                      array->name);
    int length_bytes = prefix[VERSION_AT] == 1 ? 2 : 4;
    if (!extract(zip, array, length, length_bytes))
        return false;
    int bytes = length[0] | length[1] << 8;
    if (bytes > HEADER_BYTES_MAX || length[2] || length[3])
        return REFUSE(zip->source, WHOLE_FILE, "the array '%s' has a header of over %d bytes", array->name,
                      HEADER_BYTES_MAX);
    char header[HEADER_BYTES_MAX + 1] = "";
    if (!extract(zip, array, header, bytes))
        return false;
    *header_bytes = LENGTH_AT + length_bytes + bytes;
    const char *fault = npy_parse_header(array, header);
    return !fault || REFUSE(zip->source, WHOLE_FILE, "the array '%s' %s", array->name, fault);
}

static bool load_array(struct zip *zip, struct npy *array, int64_t member_bytes)
{
    if (array->data)
        return REFUSE(zip->source, WHOLE_FILE, "there are two arrays named '%s'", array->name);
    int64_t header_bytes;
    if (!read_header(zip, array, &header_bytes))
        return false;
    double bytes = (double)array->items * array->item_bytes;
    if (bytes + (double)header_bytes != (double)member_bytes ||
        bytes > (double)zip->bytes * DEFLATE_RATIO_MAX)
        return REFUSE(zip->source, WHOLE_FILE,
                      "the array '%s' promises %" PRId64 " items, which is not what it holds", array->name,
                      array->items);
    zip->held_bytes += bytes;
    if (!source_afford(zip->source, WHOLE_FILE, zip->held_bytes))
        return false;
    array->data = malloc((size_t)bytes + 1);
    if (!array->data)
        return OUT_OF_MEMORY(zip->source);
    char beyond; /* asking for it makes libarchive compare the checksum */
    return extract(zip, array, array->data, (int64_t)bytes) &&
           (archive_read_data(zip->archive, &beyond, 1) == 0 || refuse_damage(zip, array));
}

static struct npy *array_named(const char *member, struct npy *arrays, int count)
{
    for (int i = 0; member && i < count; i++) {
        size_t length = strlen(arrays[i].name);
        if (strncmp(member, arrays[i].name, length) == 0 && strcmp(member + length, ".npy") == 0)
            return &arrays[i];
    }
    return NULL;
}

static bool load_members(struct zip *zip, struct npy *arrays, int count)
{
    if (archive_read_support_format_zip_seekable(zip->archive) != ARCHIVE_OK ||
        archive_read_open_memory(zip->archive, zip->data, (size_t)zip->bytes) != ARCHIVE_OK)
        return REFUSE(zip->source, WHOLE_FILE, "the file does not end in a zip directory; is it cut short?");
    for (;;) {
        struct archive_entry *entry;
        int status = archive_read_next_header(zip->archive, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return REFUSE(zip->source, WHOLE_FILE, "the zip file is damaged");
        struct npy *array = array_named(archive_entry_pathname(entry), arrays, count);
        if (array && !load_array(zip, array, archive_entry_size(entry)))
            return false;
    }
}

bool npy_unzip(struct source *source, struct npy *arrays, int count)
{
    struct zip zip = {.source = source, .archive = archive_read_new()};
    bool ok = (zip.archive || OUT_OF_MEMORY(source)) && load_file(&zip) && load_members(&zip, arrays, count);
    archive_read_free(zip.archive);
    free(zip.data);
    return ok;
}
