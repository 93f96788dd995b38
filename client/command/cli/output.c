#include "client/command/cli/output.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

enum { PARAGRAPH_COLUMNS = 79 };

char *make_printable(char *text)
{
    for (unsigned char *c = (unsigned char *)text; *c; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) /* the C1 controls, in UTF-8 */
            c[0] = c[1] = '?';
        if (*c < ' ' || *c == 0x7f)
            *c = '?';
    }
    return text;
}

void say(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "spmv: %s\n", make_printable(message));
}

void print_paragraph(FILE *stream, const char *text)
{
    int column = 0;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > 0) {
            bool fits = column + 1 + length <= PARAGRAPH_COLUMNS;
            fputc(fits ? ' ' : '\n', stream);
            column = fits ? column + 1 : 0;
        }
        fprintf(stream, "%.*s", length, text);
        column += length;
        text += length;
        text += strspn(text, " ");
    }
    fputc('\n', stream);
}

bool write_json(FILE *stream, json_t *json, struct error *error)
{
    /* A write error is left for the stream's owner, who names its cause. */
    bool ok = json && (json_dumpf(json, stream, JSON_INDENT(2)) == 0 || ferror(stream));
    json_decref(json);
    if (!ok)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory");
    fputc('\n', stream);
    return true;
}

struct phrase phrase(const char *format, ...)
{
    struct phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct phrase spell_text(const char *text)
{
    struct phrase copy = phrase("%s", text ? text : "");
    make_printable(copy.text);
    return copy;
}

struct phrase spell_count(int64_t count)
{
    struct phrase groups = {""};
    for (; count >= 1000; count /= 1000)
        groups = phrase(",%03d%s", (int)(count % 1000), groups.text);
    return phrase("%" PRId64 "%s", count, groups.text);
}

struct phrase spell_date(int64_t seconds_since_1970)
{
    struct phrase text = {""};
    struct tm parts;
    if (localtime_r(&(time_t){seconds_since_1970}, &parts))
        strftime(text.text, sizeof text.text, "%Y-%m-%d %H:%M", &parts);
    return text;
}

struct phrase spell_shape(const struct csr *a)
{
    return phrase("%s x %s with %s %s in %s", spell_count(a->rows).text, spell_count(a->cols).text,
                  spell_count(a->nnz).text, a->nnz == 1 ? "entry" : "entries",
                  value_type_name(a->value_type));
}

/* Three significant digits, in the first of `units` (which end in NULL) that keeps the number below 1000. */
static struct phrase spell_scaled(double value, double step, const char *const *units)
{
    for (; value >= 999.5 && units[1]; units++)
        value /= step;
    return phrase("%.*f %s", value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value, *units);
}

struct phrase spell_seconds(double seconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s", NULL};
    return seconds > 0 ? spell_scaled(seconds * 1e9, 1000, units) : phrase("0");
}

struct phrase spell_bytes(int64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", NULL};
    return bytes < 1024 ? phrase("%" PRId64 " B", bytes) : spell_scaled((double)bytes / 1024, 1024, units);
}

struct phrase spell_bandwidth(double bytes_per_second)
{
    static const char *const units[] = {"MB/s", "GB/s", "TB/s", NULL};
    return spell_scaled(bytes_per_second / 1e6, 1000, units);
}

struct phrase spell_speedup(double speedup)
{
    return phrase("%.2fx", speedup);
}

struct phrase spell_kernel(const struct variant *variant)
{
    struct phrase name;
    _Static_assert(sizeof name.text >= KERNEL_NAME_BYTES, "a phrase holds any kernel's name");
    variant_name(variant, name.text);
    return name;
}
