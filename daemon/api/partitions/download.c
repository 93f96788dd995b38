#include "daemon/api/partitions/download.h"

#include "daemon/process/folders.h"
#include "daemon/service/service.h"
#include "store/database/tables/partitions.h"

#include <archive.h>
#include <archive_entry.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

enum { PIECE_BYTES = 32 << 10, STEM_BYTES = 81 };

static int64_t integer_in(const json_t *record, const char *name)
{
    return json_integer_value(json_object_get(record, name));
}

static bool refuse_for(struct archive *archive, struct reply *refusal)
{
    const char *cause = archive ? archive_error_string(archive) : NULL;
    return REFUSE(refusal, HTTP_SERVICE_UNAVAILABLE, "cannot write the file: %s",
                  cause ? cause : "out of memory");
}

/* Of a copy, so that the database is not held while it is unpacked. */
static gzFile open_packed(const struct call *call, int64_t id, struct reply *refusal)
{
    struct stored_partition partition = {call->caller.user, id, spool_file_create()};
    struct error error;
    gzFile packed = NULL;
    if (partition.packed < 0)
        *refusal = reply_problem(HTTP_SERVICE_UNAVAILABLE, "cannot make a file for the part numbers: %m");
    else if (!database_fetch_partition(call->service->database, &partition, &error))
        *refusal = reply_error(HTTP_SERVICE_UNAVAILABLE, &error);
    else if (!partition.id)
        *refusal = reply_problem(HTTP_NOT_FOUND, "partition %" PRId64 " has just been deleted", id);
    else if (!(packed = gzdopen(partition.packed, "rb")))
        refuse_for(NULL, refusal);
    if (!packed && partition.packed >= 0)
        close(partition.packed);
    return packed;
}

static bool begin_member(struct archive *archive, const char *name, int64_t bytes, time_t modified,
                         struct reply *refusal)
{
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return refuse_for(NULL, refusal);
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, bytes);
    archive_entry_set_mtime(entry, modified, 0);
    bool begun = archive_write_header(archive, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    return begun || refuse_for(archive, refusal);
}

/* It starts with the id and has only plain characters, so it is unique, and neither a path nor an option. */
static bool begin_partition(struct archive *archive, const json_t *record, struct reply *refusal)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    char stem[STEM_BYTES], name[2 * STEM_BYTES];
    snprintf(stem, sizeof stem, "%s", json_string_value(json_object_get(record, "name")));
    for (char *byte = stem; *byte; byte++)
        if (!strchr(plain, *byte) || (*byte == '.' && (byte[1] == '.' || !byte[1])))
            *byte = '_';
    snprintf(name, sizeof name, "%" PRId64 "%s%s.part.%" PRId64, integer_in(record, "id"), *stem ? "-" : "",
             stem, integer_in(record, "parts"));
    return begin_member(archive, name, integer_in(record, "file_bytes"), integer_in(record, "stored_at"),
                        refusal);
}

static bool add_partition(const struct call *call, struct archive *archive, const json_t *record,
                          struct reply *refusal)
{
    if (workers_stopping(&call->service->workers)) {
        *refusal = reply_stopping();
        return false;
    }
    int64_t id = integer_in(record, "id"), left = integer_in(record, "file_bytes");
    gzFile packed = open_packed(call, id, refusal);
    if (!packed)
        return false;
    bool ok = begin_partition(archive, record, refusal);
    char piece[PIECE_BYTES];
    int bytes = 0;
    for (; ok && (bytes = gzread(packed, piece, sizeof piece)) > 0; left -= bytes)
        ok = archive_write_data(archive, piece, bytes) == bytes || refuse_for(archive, refusal);
    bool whole = gzclose(packed) == Z_OK && bytes == 0 && left == 0;
    return ok && (whole || REFUSE(refusal, HTTP_SERVICE_UNAVAILABLE,
                                  "the stored part numbers of partition %" PRId64 " are damaged", id));
}

static bool add_all(const struct call *call, struct archive *archive, const json_t *records,
                    struct reply *refusal)
{
    char *index = json_dumps(records, REPLY_INDENTED);
    if (!index)
        return refuse_for(NULL, refusal);
    ssize_t bytes = (ssize_t)strlen(index);
    bool ok = begin_member(archive, "partitions.json", bytes, time(NULL), refusal) &&
              (archive_write_data(archive, index, bytes) == bytes || refuse_for(archive, refusal));
    free(index);
    for (size_t i = 0; ok && i < json_array_size(records); i++)
        ok = add_partition(call, archive, json_array_get(records, i), refusal);
    return ok;
}

struct download {
    const char *content_type, *file_name;
    int format;
    bool (*fill)(const struct call *call, struct archive *archive, const json_t *json, struct reply *refusal);
};

static struct reply reply_download(const struct call *call, const struct download *download,
                                   const json_t *json, int64_t unpacked_bytes)
{
    int64_t most = call->service->settings->limits.spool_bytes_per_user;
    if (unpacked_bytes > most)
        return reply_limit(HTTP_CONTENT_TOO_LARGE, LIMIT(spool_bytes_per_user),
                           "that is %" PRId64 " bytes of part numbers, and one download can have %" PRId64,
                           unpacked_bytes, most);
    int file = spool_file_create();
    if (file < 0)
        return reply_problem(HTTP_SERVICE_UNAVAILABLE, "cannot make a file for the answer: %m");
    struct reply reply = {.status = HTTP_OK,
                          .file = file,
                          .content_type = download->content_type,
                          .file_name = download->file_name};
    struct archive *archive = archive_write_new();
    bool opened = archive && archive_write_set_format(archive, download->format) == ARCHIVE_OK;
    /* Higher levels take several times as long on digits. A format without levels ignores this. */
    if (opened)
        archive_write_set_format_option(archive, NULL, "compression-level", "1");
    opened = opened && archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
             archive_write_open_fd(archive, file) == ARCHIVE_OK;
    bool ok = (opened || refuse_for(archive, &reply)) && download->fill(call, archive, json, &reply) &&
              (archive_write_close(archive) == ARCHIVE_OK || refuse_for(archive, &reply));
    archive_write_free(archive);
    if (!ok)
        close(file);
    return reply;
}

struct reply reply_part_numbers(const struct call *call, const json_t *record)
{
    static const struct download text = {"text/plain", "partition.txt", ARCHIVE_FORMAT_RAW, add_partition};
    return reply_download(call, &text, record, integer_in(record, "file_bytes"));
}

struct reply reply_partition_zip(const struct call *call, const json_t *records)
{
    static const struct download zip = {"application/zip", "partitions.zip", ARCHIVE_FORMAT_ZIP, add_all};
    int64_t bytes = 0;
    for (size_t i = 0; i < json_array_size(records); i++)
        bytes += integer_in(json_array_get(records, i), "file_bytes");
    return reply_download(call, &zip, records, bytes);
}
