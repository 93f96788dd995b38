/* Rutherford-Boeing: four lines of header, then the column pointers, row indices and values, in lines of at
 * most 80 characters. Every field starts with a blank, for readers that split lines instead of cutting them.
 */
#include "kernels/base/numbers.h"
#include "profiler/text/spelling.h"
#include "store/matrix/write/writers.h"

#include <inttypes.h>

enum { LINE_BYTES = 80, TITLE_BYTES = 72, REAL_WIDTH = REAL_TEXT_BYTES + 1 };

enum part { POINTERS, INDICES, VALUES, PARTS };

struct section {
    const struct csr *columns; /* the transpose */
    enum part part;
    int64_t fields;
    int width;
};

static int width_for(int64_t largest)
{
    char digits[COUNT_TEXT_BYTES];
    return (int)(put_count(digits, (uint64_t)largest) - digits) + 1;
}

static int fields_per_line(const struct section *section)
{
    return LINE_BYTES / section->width;
}

static int64_t lines_of(const struct section *section)
{
    return divide_up(section->fields, fields_per_line(section));
}

static char *put_field(char *at, const struct section *section, int64_t field)
{
    const struct csr *columns = section->columns;
    if (section->part == VALUES)
        return put_fortran_real(at, value_part(columns, field));
    return put_count(
        at, (uint64_t)(section->part == POINTERS ? csr_start(columns, field) : csr_col(columns, field)) + 1);
}

static char *put_lines(char *at, const void *context, int64_t first, int64_t end)
{
    const struct section *section = context;
    int per_line = fields_per_line(section);
    for (int64_t line = first; line < end; line++) {
        for (int64_t field = line * per_line; field < min64((line + 1) * per_line, section->fields);
             field++) {
            char text[REAL_WIDTH];
            size_t length = (size_t)(put_field(text, section, field) - text);
            memset(at, ' ', (size_t)section->width);
            at = mempcpy(at + section->width - length, text, length);
        }
        *at++ = '\n';
    }
    return at;
}

static void print_header(FILE *stream, const char *title, const char *type,
                         const struct section sections[PARTS])
{
    for (int i = 0; i < TITLE_BYTES; i++) { /* columns count bytes, so only ASCII */
        fputc(!*title ? ' ' : (unsigned char)*title > '~' ? '?' : *title, stream);
        title += *title != '\0';
    }
    fprintf(stream, "spmv    \n%14" PRId64,
            lines_of(&sections[POINTERS]) + lines_of(&sections[INDICES]) + lines_of(&sections[VALUES]));
    for (int part = 0; part < PARTS; part++)
        fprintf(stream, "%14" PRId64, lines_of(&sections[part]));
    const struct csr *columns = sections->columns;
    fprintf(stream, "\n%-14s%14" PRId64 "%14" PRId64 "%14" PRId64 "%14d\n", type, columns->cols,
            columns->rows, columns->nnz, 0);
    for (int part = POINTERS; part <= INDICES; part++) {
        char format[sizeof "(-2147483648I-2147483648)"];
        snprintf(format, sizeof format, "(%dI%d)", fields_per_line(&sections[part]), sections[part].width);
        fprintf(stream, "%-16s", format);
    }
    if (type[0] != 'p')
        fprintf(stream, "(%dE%d.16)", fields_per_line(&sections[VALUES]), REAL_WIDTH);
    fputc('\n', stream);
}

static bool print_columns(FILE *stream, const struct writing *writing, const struct csr *columns,
                          enum mirroring mirror, struct error *error)
{
    static const char symmetries[] = {
        [MIRROR_NONE] = 'u', [MIRROR_SAME] = 's', [MIRROR_NEGATIVE] = 'z', [MIRROR_CONJUGATE] = 'h'};
    const struct csr *a = writing->a;
    int parts = !writing->general && is_pattern(a) ? 0 : parts_of(value_is_complex(a->value_type));
    /* SciPy takes a rectangular matrix only if it is called unsymmetric. */
    char type[] = {"prc"[parts], (char)(a->rows == a->cols || writing->general ? symmetries[mirror] : 'r'),
                   'a', '\0'};
    const struct section sections[PARTS] = {
        {columns, POINTERS, columns->rows + 1, width_for(columns->nnz + 1)},
        {columns, INDICES, columns->nnz, width_for(columns->cols)},
        {columns, VALUES, columns->nnz * parts, REAL_WIDTH},
    };
    print_header(stream, *writing->comment ? writing->comment : "Sparse matrix", type, sections);
    for (int part = 0; part < PARTS; part++) {
        struct blocks lines = {lines_of(&sections[part]), LINE_BYTES + 1, put_lines, &sections[part]};
        if (!blocks_print(stream, &lines, writing->threads, error))
            return false;
    }
    return true;
}

bool boeing_print(FILE *stream, const struct writing *writing, struct error *error)
{
    const struct csr *a = writing->a;
    if (max64(max64(a->rows, a->cols), a->nnz) >= INT64_C(10000000000000))
        return FAIL(error, ERROR_INVALID,
                    "Rutherford-Boeing cannot hold this matrix: a size has over 13 digits");
    int64_t listed;
    enum mirroring mirror = writing->general ? MIRROR_NONE : find_mirror(a, writing->threads, &listed);
    struct arena arena = {0};
    struct csr columns;
    bool ok = transpose(a, mirror != MIRROR_NONE, &arena, &columns, error) &&
              print_columns(stream, writing, &columns, mirror, error);
    arena_release(&arena);
    return ok;
}
