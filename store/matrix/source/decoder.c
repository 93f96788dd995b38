/* zlib inflates gzip, because libarchive 3.6 skips its checksums. libarchive does the other compressors, and
 * iconv UTF-16. */
#include "store/matrix/source/decoder.h"

#include <archive.h>
#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { LAYERS_MAX = 4, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

static const char gzip_signature[] = "\x1f\x8b";
static const char damaged[] = "is cut short or damaged";
static const char followed[] = "is damaged, or followed by other data";

struct utf16 {
    iconv_t converter;
    char *next, *end; /* what waits in `text` */
    size_t split_bytes;
    char wide[SOURCE_BLOCK_BYTES + 4]; /* starts with the split_bytes of a character that two blocks share */
    char text[2 * SOURCE_BLOCK_BYTES];
};

struct decoder {
    struct source *source;
    struct decoder *below; /* NULL: the source's supply */
    int layer;
    ssize_t (*read)(struct decoder *decoder, void *buffer, size_t bytes);
    bool failed; /* and the error is set */
    int64_t decoded_bytes;

    unsigned char block[SOURCE_BLOCK_BYTES];
    size_t head_bytes;     /* that wait in the block */
    int64_t fetched_bytes; /* of input */
    int64_t filled_bytes;  /* of those, up to the last that is not zero */

    struct archive *archive; /* NULL for gzip */
    z_stream gzip;
    bool in_member;
    struct utf16 *utf16;
};

static int fail(struct decoder *decoder, const char *cause)
{
    if (!decoder->failed)
        source_error(decoder->source, ERROR_INVALID, WHOLE_FILE, "the compressed data %s", cause);
    decoder->failed = true;
    return -1;
}

/* Fills the block with the next input. */
static ssize_t fetch(struct decoder *decoder)
{
    ssize_t got = (ssize_t)decoder->head_bytes;
    decoder->head_bytes = 0;
    if (got == 0)
        got = decoder->below ? decoder_read(decoder->below, decoder->block, sizeof decoder->block)
                             : source_supply(decoder->source, decoder->block, sizeof decoder->block);
    decoder->failed |= got < 0;
    ssize_t filled = got;
    while (filled > 0 && decoder->block[filled - 1] == 0)
        filled--;
    if (filled > 0)
        decoder->filled_bytes = decoder->fetched_bytes + filled;
    decoder->fetched_bytes += got > 0 ? got : 0;
    return got;
}

/* Inflates some of the input that is at hand. */
static int inflate_some(struct decoder *decoder)
{
    z_stream *gzip = &decoder->gzip;
    for (; !decoder->in_member && *gzip->next_in == 0; gzip->next_in++)
        if (--gzip->avail_in == 0)
            return 0;
    if (!decoder->in_member && *gzip->next_in != (unsigned char)*gzip_signature)
        return fail(decoder, followed);
    int status = inflate(gzip, Z_NO_FLUSH);
    decoder->in_member = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(gzip);
    if (status == Z_OK)
        return 0;
    bool is_checksum = gzip->msg && strcmp(gzip->msg, "incorrect data check") == 0;
    return fail(decoder, is_checksum ? "is damaged: its checksum is wrong" : damaged);
}

static ssize_t read_gzip(struct decoder *decoder, void *buffer, size_t bytes)
{
    z_stream *gzip = &decoder->gzip;
    gzip->next_out = buffer;
    gzip->avail_out = bytes < UINT_MAX ? (uInt)bytes : UINT_MAX;
    while (gzip->next_out == buffer) {
        if (gzip->avail_in == 0) {
            ssize_t got = fetch(decoder);
            if (got <= 0)
                return got < 0 || decoder->in_member ? fail(decoder, damaged) : 0;
            gzip->next_in = decoder->block;
            gzip->avail_in = (uInt)got;
        }
        if (inflate_some(decoder) < 0)
            return -1;
    }
    return gzip->next_out - (Bytef *)buffer;
}

static la_ssize_t supply_archive(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    struct decoder *decoder = context;
    *block = decoder->block;
    return fetch(decoder);
}

/* libarchive ends quietly where a further bzip2 stream has a damaged start. */
static int check_rest(struct decoder *decoder)
{
    int64_t used_bytes = archive_filter_bytes(decoder->archive, -1);
    while (decoder->filled_bytes <= used_bytes) {
        ssize_t got = fetch(decoder);
        if (got <= 0)
            return (int)got;
    }
    return fail(decoder, followed);
}

static ssize_t read_archive(struct decoder *decoder, void *buffer, size_t bytes)
{
    bool is_empty = archive_format(decoder->archive) == ARCHIVE_FORMAT_EMPTY;
    ssize_t got = is_empty ? 0 : archive_read_data(decoder->archive, buffer, bytes);
    if (got < 0 || decoder->failed)
        return fail(decoder, damaged);
    return got > 0 ? got : check_rest(decoder);
}

static ssize_t read_utf16(struct decoder *decoder, void *buffer, size_t bytes)
{
    struct utf16 *utf16 = decoder->utf16;
    while (utf16->next == utf16->end) {
        ssize_t got = fetch(decoder);
        if (got < 0 || (got == 0 && utf16->split_bytes == 0))
            return got;
        memcpy(utf16->wide + utf16->split_bytes, decoder->block, (size_t)got);
        utf16->split_bytes += (size_t)got;
        char *wide = utf16->wide;
        size_t room = sizeof utf16->text;
        utf16->next = utf16->end = utf16->text;
        if (iconv(utf16->converter, &wide, &utf16->split_bytes, &utf16->end, &room) == (size_t)-1 &&
            (errno != EINVAL || got == 0)) {
            source_error(decoder->source, ERROR_INVALID, WHOLE_FILE, "the UTF-16 text %s", damaged);
            return -1;
        }
        memmove(utf16->wide, wide, utf16->split_bytes);
    }
    size_t waiting = (size_t)(utf16->end - utf16->next), taken = bytes < waiting ? bytes : waiting;
    memcpy(buffer, utf16->next, taken);
    utf16->next += taken;
    return (ssize_t)taken;
}

ssize_t decoder_read(struct decoder *decoder, void *buffer, size_t bytes)
{
    ssize_t got = decoder->read(decoder, buffer, bytes);
    decoder->decoded_bytes += got > 0 ? got : 0;
    return got < 0 || source_check_length(decoder->source, decoder->decoded_bytes) ? got : -1;
}

static bool open_gzip(struct decoder *decoder)
{
    decoder->read = read_gzip;
    return inflateInit2(&decoder->gzip, GZIP_WINDOW_BITS) == Z_OK || OUT_OF_MEMORY(decoder->source);
}

static bool open_archive(struct decoder *decoder)
{
    decoder->read = read_archive;
    struct archive *archive = decoder->archive = archive_read_new();
    if (!archive)
        return OUT_OF_MEMORY(decoder->source);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int status = archive_read_open(archive, decoder, NULL, supply_archive, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
        fail(decoder, damaged);
    return !decoder->failed;
}

static bool open_utf16(struct decoder *decoder)
{
    decoder->read = read_utf16;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return REFUSE(decoder->source, WHOLE_FILE,
                      "this system cannot convert UTF-16; save the file as UTF-8");
    decoder->utf16 = calloc(1, sizeof *decoder->utf16);
    if (!decoder->utf16) {
        iconv_close(converter);
        return OUT_OF_MEMORY(decoder->source);
    }
    decoder->utf16->converter = converter;
    return true;
}

static const struct coding {
    const char *signature;
    bool (*open)(struct decoder *decoder);
} codings[] = {
    {gzip_signature, open_gzip},        {"BZh", open_archive}, /* bzip2 */
    {"\xfd\x37zXZ", open_archive},                             /* xz */
    {"\x28\xb5\x2f\xfd", open_archive},                        /* zstd */
    {"P*M\x18", open_archive}, /* the skippable frame with which pzstd starts */
    {"\xff\xfe", open_utf16},           {"\xfe\xff", open_utf16},
};

static const struct coding *coding_of(const struct source *source)
{
    for (size_t i = 0; i < sizeof codings / sizeof *codings; i++)
        if (source_starts_with(source, codings[i].signature))
            return &codings[i];
    return NULL;
}

bool decoder_is_needed(const struct source *source)
{
    /* What libarchive has left that starts like one of its streams is not one. */
    const struct coding *coding = coding_of(source);
    return coding && !(coding->open == open_archive && source->decoder && source->decoder->archive);
}

bool decoder_push(struct source *source)
{
    int layer = source->decoder ? source->decoder->layer + 1 : 1;
    if (layer > LAYERS_MAX)
        return REFUSE(source, WHOLE_FILE, "the data is compressed more than %d times over", LAYERS_MAX);
    struct decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder)
        return OUT_OF_MEMORY(source);
    decoder->source = source;
    decoder->below = source->decoder;
    decoder->layer = layer;
    decoder->head_bytes = source->head_bytes;
    memcpy(decoder->block, source->head, source->head_bytes);
    source->decoder = decoder;
    return coding_of(source)->open(decoder);
}

void decoder_free(struct decoder *decoder)
{
    while (decoder) {
        struct decoder *below = decoder->below;
        archive_read_free(decoder->archive);
        inflateEnd(&decoder->gzip);
        if (decoder->utf16)
            iconv_close(decoder->utf16->converter);
        free(decoder->utf16);
        free(decoder);
        decoder = below;
    }
}
