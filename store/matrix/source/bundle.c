/* The main matrix of an archive, found in one pass so that the archive may come through a pipe. SuiteSparse
 * keeps it in NAME/NAME.mtx, beside right-hand sides and the like in NAME/NAME_b.mtx. */
#include "store/matrix/formats/formats.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEM_BYTES = 256 };

struct member {
    char path[SOURCE_NAME_BYTES], stem[STEM_BYTES];
    bool is_named; /* after its folder */
    int rank;      /* a format with a header beats a table, and then a named member beats others */
    struct source source;
    struct error error;
    bool ok;
};

struct bundle {
    struct source *source;
    struct archive *archive;
    bool source_failed, damaged;
    int64_t unpacked_bytes;
    int files;

    struct member *best; /* of the highest rank, the one with the shortest stem; it is in `matrix` */
    struct matrix *matrix;
    char rival[SOURCE_NAME_BYTES]; /* another of that rank, or empty */
    char rival_stem[STEM_BYTES];   /* what the stems of all those start with */
    char block[SOURCE_BLOCK_BYTES], skipped[SOURCE_BLOCK_BYTES];
};

bool bundle_recognise(const struct source *source)
{
    const unsigned char *head = source->head;
    if (source->head_bytes < 30 || !source_starts_with(source, "PK\3\4"))
        return source->head_bytes >= 512 && memcmp(head + 257, "ustar", 5) == 0 && head[99] == '\0';
    return !npz_recognise(source) && !foreign_format_of(source, false);
}

static la_ssize_t supply_archive(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    struct bundle *bundle = context;
    int64_t got =
        bundle->source_failed ? -1 : source_read(bundle->source, bundle->block, sizeof bundle->block);
    bundle->source_failed = got < 0;
    *block = bundle->block;
    return got;
}

static ssize_t supply_member(void *context, void *buffer, size_t bytes)
{
    struct bundle *bundle = context;
    ssize_t got = bundle->damaged ? -1 : archive_read_data(bundle->archive, buffer, bytes);
    bundle->unpacked_bytes += got > 0 ? got : 0;
    if (got > 0 && !source_check_length(bundle->source, bundle->unpacked_bytes))
        bundle->source_failed = true;
    bundle->damaged = got < 0 || bundle->source_failed;
    errno = EIO;
    return bundle->damaged ? -1 : got;
}

static bool is_companion(const char *stem, const char *main_stem)
{
    size_t length = strlen(main_stem);
    return strncmp(stem, main_stem, length) == 0 && stem[length] == '_';
}

static void cut_ending(char *name, const char *ending)
{
    char *last = strrchr(name, '.');
    if (last && (!ending || strcmp(last, ending) == 0))
        *last = '\0';
}

/* Fails for a hidden file, and for a companion of the matrix that its folder is named after. */
static bool name_member(struct member *member, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *folder = slash ? slash : path;
    while (folder > path && folder[-1] != '/')
        folder--;
    char folder_name[STEM_BYTES];
    snprintf(folder_name, sizeof folder_name, "%.*s", slash ? (int)(slash - folder) : 0, folder);
    snprintf(member->stem, sizeof member->stem, "%s", name);
    static const char *const endings[] = {".gz", ".bz2", ".xz", ".zst", NULL /* any other */};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        cut_ending(member->stem, endings[i]);
    source_display_name(member->path, path);
    member->is_named = strcmp(member->stem, folder_name) == 0;
    return *name != '.' && !(*folder_name && is_companion(member->stem, folder_name));
}

static void note_rival(struct bundle *bundle, const struct member *member)
{
    if (!*bundle->rival)
        memcpy(bundle->rival_stem, member->stem, STEM_BYTES);
    size_t shared = 0;
    while (member->stem[shared] && member->stem[shared] == bundle->rival_stem[shared])
        shared++;
    bundle->rival_stem[shared] = '\0';
    if (!*bundle->rival || !is_companion(member->stem, bundle->best->stem))
        memcpy(bundle->rival, member->path, sizeof bundle->rival);
}

static bool beats_best(struct bundle *bundle, const struct member *member)
{
    const struct member *best = bundle->best;
    if (best && member->rank == best->rank) {
        bool is_shorter = strlen(member->stem) < strlen(best->stem);
        note_rival(bundle, is_shorter ? best : member);
        return is_shorter;
    }
    if (best && member->rank < best->rank)
        return false;
    *bundle->rival = '\0';
    return true;
}

static void discard(struct member *member, bool deliver_warnings)
{
    if (member)
        source_close(&member->source, deliver_warnings);
    free(member);
}

/* A member that cannot be decompressed still competes, so that its error is not lost to a lesser one. */
static bool is_candidate(struct bundle *bundle, struct member *member, struct archive_entry *entry)
{
    const char *path = archive_entry_pathname(entry);
    if (!name_member(member, path ? path : "?"))
        return false;
    char name[2 * SOURCE_NAME_BYTES + 2];
    snprintf(name, sizeof name, "%s(%s)", bundle->source->name, member->path);
    struct read_options options = bundle->source->options;
    options.progress = NULL;
    options.format = NULL;
    struct supply supply = {supply_member, bundle,
                            archive_entry_size_is_set(entry) ? archive_entry_size(entry) : -1};
    member->ok = source_open_supply(&member->source, supply, name, &options, &member->error);
    const struct file_format *format = member->ok ? format_of(&member->source) : NULL;
    member->source.options.format = bundle->source->options.format;
    member->rank = 2 * !(format && format->read == table_read) + member->is_named;
    return !member->ok || (format && !bundle_recognise(&member->source));
}

static bool consider(struct bundle *bundle, struct archive_entry *entry)
{
    struct member *member = calloc(1, sizeof *member);
    if (!member)
        return OUT_OF_MEMORY(bundle->source);
    bundle->files++;
    if (is_candidate(bundle, member, entry) && beats_best(bundle, member)) {
        discard(bundle->best, false);
        matrix_free(bundle->matrix);
        bundle->best = member;
        member->ok = member->ok && matrix_read_source(&member->source, bundle->matrix);
    } else {
        discard(member, false);
    }
    return true;
}

static bool read_members(struct bundle *bundle)
{
    struct archive_entry *entry;
    archive_read_support_format_tar(bundle->archive);
    archive_read_support_format_zip_streamable(bundle->archive);
    int status = archive_read_open(bundle->archive, bundle, NULL, supply_archive, NULL);
    while (status >= ARCHIVE_WARN && !bundle->damaged) {
        status = archive_read_next_header(bundle->archive, &entry);
        if (status == ARCHIVE_EOF)
            return source_finish(bundle->source);
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY)
            break;
        if (archive_entry_filetype(entry) == AE_IFREG && !consider(bundle, entry))
            return false;
        while (supply_member(bundle, bundle->skipped, sizeof bundle->skipped) > 0)
            continue;
    }
    return !bundle->source_failed &&
           REFUSE(bundle->source, WHOLE_FILE, "the archive is cut short, damaged or encrypted");
}

static bool conclude(struct bundle *bundle)
{
    struct member *best = bundle->best;
    if (!best)
        return REFUSE(
            bundle->source, WHOLE_FILE,
            "the archive holds no main matrix in a format that is read; unpack it and name the file");
    if (*bundle->rival && !is_companion(bundle->rival_stem, best->stem))
        return REFUSE(bundle->source, WHOLE_FILE,
                      "the archive holds several matrices, such as %s and %s; unpack it and name one",
                      best->path, bundle->rival);
    if (!best->is_named && bundle->files > 1)
        source_warn(&best->source, WARNING_MEMBER, WHOLE_FILE,
                    "of the archive's files, this is the one read");
    return best->ok || FAIL(bundle->source->error, best->error.code, "%s", best->error.message);
}

bool bundle_read(struct source *source, struct matrix *matrix)
{
    struct bundle *bundle = calloc(1, sizeof *bundle);
    if (!bundle)
        return OUT_OF_MEMORY(source);
    bundle->source = source;
    bundle->matrix = matrix;
    bundle->archive = archive_read_new();
    bool ok = bundle->archive ? read_members(bundle) && conclude(bundle) : OUT_OF_MEMORY(source);
    discard(bundle->best, ok);
    archive_read_free(bundle->archive);
    free(bundle);
    return ok;
}
