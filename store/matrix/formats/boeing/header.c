/* The lines are found by their look, not by their place, so a title may be missing or take several. */
#include "store/matrix/formats/boeing/boeing.h"

#include "store/matrix/formats/formats.h"

#include <inttypes.h>

enum { TYPE_LETTERS = 3, COUNTS_MAX = 5, LINES_TO_TYPE_MAX = 8 };

/* Returns how many integers the text is made of, or 0 if it has anything else. Those absent are 0. */
static int scan_counts(struct text_span text, int64_t counts[COUNTS_MAX])
{
    memset(counts, 0, COUNTS_MAX * sizeof *counts);
    int found = 0;
    for (struct text_span word; span_take_word(&text, &word); found++)
        if (found == COUNTS_MAX || !span_integer(word, &counts[found]))
            return 0;
    return found;
}

static bool scan_type_line(struct text_span text, char type[TYPE_LETTERS + 1], int64_t sizes[COUNTS_MAX])
{
    struct text_span word;
    if (!span_take_word(&text, &word) || span_length(word) != TYPE_LETTERS)
        return false;
    for (int i = 0; i < TYPE_LETTERS; i++) {
        if (!is_letter(word.start[i]))
            return false;
        type[i] = (char)(word.start[i] | 0x20);
    }
    type[TYPE_LETTERS] = '\0';
    return scan_counts(text, sizes) >= 3;
}

struct opening {
    bool found;
    int64_t lines[COUNTS_MAX]; /* in all, of each part, and of right-hand sides */
    char type[TYPE_LETTERS + 1];
    int64_t sizes[COUNTS_MAX];
};

/* From the present line on, looks for the type and sizes just after the counts of lines. */
static bool find_opening(struct text *text, struct opening *opening)
{
    bool after_counts = false;
    for (int seen = 0; seen < LINES_TO_TYPE_MAX && !text->ended; seen++) {
        opening->found = after_counts && scan_type_line(text->record, opening->type, opening->sizes);
        if (opening->found)
            break;
        after_counts = scan_counts(text->record, opening->lines) >= 3;
        if (!records_next_filled(text))
            return false;
    }
    return true;
}

bool boeing_header_follows(struct text *text, bool *follows)
{
    struct opening opening = {0};
    bool ok = find_opening(text, &opening);
    *follows = opening.found;
    return ok;
}

static bool starts_with_header(struct text *text)
{
    bool follows;
    return records_next_filled(text) && boeing_header_follows(text, &follows) && follows;
}

bool boeing_recognise(const struct source *source)
{
    return text_peek(source, starts_with_header);
}

static bool take_type(struct source *source, const char *type, struct boeing_header *header)
{
    if (!strchr("rcipq", type[0]) || !strchr("urshz", type[1]) || !strchr("ae", type[2]))
        return REFUSE(
            source, header->size_line,
            "'%s' is no type of matrix: that is one of r, c, i, p or q, then u, r, s, h or z, then a or e",
            type);
    header->value_parts = type[0] == 'p' || type[0] == 'q' ? 0 : parts_of(type[0] == 'c');
    header->is_integer = type[0] == 'i';
    header->mirror = type[1] == 'z'                     ? MIRROR_NEGATIVE
                     : type[1] == 's' || type[1] == 'h' ? MIRROR_SAME
                                                        : MIRROR_NONE;
    if (type[0] == 'c' && type[1] == 'h')
        header->mirror = MIRROR_CONJUGATE;
    header->elemental = type[2] == 'e';
    if (header->elemental && type[1] == 'r')
        return REFUSE(source, header->size_line,
                      "rectangular elements do not give the shape of their matrix; assemble it first");
    if (type[0] == 'q')
        source_warn(source, WARNING_PATTERN_ONLY, header->size_line,
                    "the values are in another file; only the pattern is read, as ones");
    return true;
}

/* Rows, columns and entries; or else variables, elements, their indices and their values. */
static bool take_sizes(struct source *source, const int64_t *sizes, struct boeing_header *header)
{
    int64_t line = header->size_line;
    for (int i = 0; i < 3 + header->elemental; i++)
        if (sizes[i] < 0 || sizes[i] > SIDE_MAX)
            return REFUSE(source, line, "the size %" PRId64 " is %s", sizes[i],
                          sizes[i] < 0 ? "negative" : "too large");
    header->rows = sizes[0];
    header->cols = sizes[header->elemental ? 0 : 1];
    header->lists = sizes[1];
    header->fields[BOEING_POINTERS] = header->lists + 1;
    header->fields[BOEING_INDICES] = sizes[2];
    header->fields[BOEING_VALUES] = header->value_parts * sizes[header->elemental ? 3 : 2];
    if (header->mirror != MIRROR_NONE && header->rows != header->cols)
        return REFUSE(source, line, "the type has a symmetry, but the matrix is %" PRId64 " x %" PRId64,
                      header->rows, header->cols);
    int64_t fields = header->lists + 1 + sizes[2] + header->fields[BOEING_VALUES];
    return source_check_promise(source, line, fields, "numbers", (double)fields);
}

static bool read_formats(struct text *text, struct boeing_header *header, bool *has_fourth)
{
    static const char *const parts[] = {"pointers", "indices", "values"};
    if (!records_next_filled(text))
        return false;
    struct text_span rest = text->record;
    for (int part = 0; part < BOEING_RIGHT_SIDE - (header->fields[BOEING_VALUES] == 0); part++) {
        struct text_span format = span_trim(rest);
        if (span_length(format) == 0)
            return REFUSE_LINE(text, "the Fortran format of the %s is missing", parts[part]);
        if (!fortran_take_format(&rest, &header->formats[part]))
            return REFUSE_LINE(text, "the format of the %s, at '%s', is not one like (10I8) or (1P,4E20.12)",
                               parts[part], QUOTE(span_field(format)));
    }
    *has_fourth =
        header->fields[BOEING_VALUES] > 0 && fortran_take_format(&rest, &header->formats[BOEING_RIGHT_SIDE]);
    return true;
}

/* Their type, of up to three letters that blanks may part, and their number. */
static void take_right_sides(const struct text *text, bool has_format, struct boeing_header *header)
{
    struct text_span rest = span_trim(text->record), word;
    header->right_sides_line = text->line;
    field_quote(span_field(rest), header->right_sides_quote);
    bool is_full = (*rest.start | 0x20) == 'f';
    int64_t count = 0;
    while (span_take_word(&rest, &word) && !span_integer(word, &count))
        continue;
    if (has_format && is_full && count == 1)
        header->fields[BOEING_RIGHT_SIDE] = header->rows * header->value_parts;
}

bool boeing_header_read(struct text *text, struct boeing_header *header)
{
    struct opening opening = {0};
    if (!records_next_filled(text) || !find_opening(text, &opening))
        return false;
    if (!opening.found)
        return REFUSE(
            text->source, WHOLE_FILE,
            "there is no Boeing header: a title, counts of lines, and a type and sizes such as 'rua 5 5 11'");
    header->size_line = text->line;
    bool has_fourth_format = false;
    memcpy(header->lines, opening.lines + 1, sizeof header->lines);
    if (!take_type(text->source, opening.type, header) || !take_sizes(text->source, opening.sizes, header) ||
        !read_formats(text, header, &has_fourth_format) || !records_next_filled(text))
        return false;

    struct text_span rest = text->record, word;
    bool has_fifth_line = span_take_word(&rest, &word) && strchr("fFmM", *word.start) && *word.start;
    header->has_right_sides = has_fifth_line || header->lines[BOEING_RIGHT_SIDE] > 0;
    if (has_fifth_line)
        take_right_sides(text, has_fourth_format, header);
    return !has_fifth_line || records_next_filled(text);
}
