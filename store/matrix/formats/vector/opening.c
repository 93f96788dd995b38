/* What the start of a vector file states about the rest: in its comments, its titles and its first line. */
#include "store/matrix/formats/vector/listing.h"

#include "store/matrix/formats/formats.h"

#include <stdio.h>
#include <string.h>

/* The present line, without the blanks around it. */
static struct field line_of(const struct text *text)
{
    const char *start = text->line_start + strspn(text->line_start, " \t"), *end = text->next - 1;
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (struct field){start, (size_t)(end - start)};
}

static struct statement cite(const struct text *text)
{
    struct statement citation = {.line = text->line};
    field_quote(line_of(text), citation.quote);
    return citation;
}

static bool starts_with(struct field line, const char *start)
{
    return field_is((struct field){line.start, strnlen(start, line.length)}, start);
}

/* -1 unless the field is digits alone. */
static int64_t count_in(struct field field)
{
    enum { DIGITS_MAX = 15 };
    int64_t count;
    return field.length <= DIGITS_MAX && field_digits(field, &count) ? count : -1;
}

bool vector_check_filled(const struct text *text)
{
    return !field_is(line_of(text), "\"\"") || REFUSE_LINE(text, "the cell is empty");
}

struct survey {
    int64_t heading_line; /* the last */
    int variables;
};

static bool survey_line(const struct text *text, struct survey *survey, struct listing *listing)
{
    struct field line = line_of(text);
    survey->variables += starts_with(line, "# name: ");
    if (survey->variables > 1 && starts_with(line, "# type: "))
        return REFUSE_LINE(text, "'%s' belongs to a second variable; save the vector alone",
                           cite(text).quote);
    if (starts_with(line, "process ["))
        return REFUSE_LINE(text,
                           "'%s' is from PETSc's text view, which rounds the values; write them with "
                           "-vec_view :FILE:ascii_matlab",
                           cite(text).quote);
    if (listing->first.line && text->line >= listing->first.line)
        return true;
    if (*line.start == '#' || *line.start == '%')
        snprintf(listing->comment, sizeof listing->comment, "%.*s\n",
                 (int)strnlen(line.start + 1, line.length < HEADING_BYTES - 2 ? line.length - 1 : 0),
                 line.start + 1);
    return text->line < survey->heading_line || vector_check_filled(text);
}

/* What is wrong with these lines is left for the reader to say. */
static void look_at_first_lines(struct text *text, struct survey *survey, struct listing *listing)
{
    struct preamble preamble;
    text->splits_complex = true;
    bool has_values = preamble_read(text, 1, &preamble) && text->field_count > 0;
    listing->statements = preamble.statements;
    if (!has_values)
        return;
    survey->heading_line = preamble.last_line;
    int64_t wanted_length = text->source->options.vector_length;
    int width = text->field_count;
    int64_t rows = count_in(text->fields[0]), cols = width == 1   ? 1
                                                     : width == 2 ? count_in(text->fields[1])
                                                                  : -1;
    listing->first = cite(text);
    listing->starts_whole = rows >= 0;
    bool is_size = wanted_length > 0 && !text->paired &&
                   ((rows == wanted_length && cols == 1) || (rows == 1 && cols == wanted_length));
    listing->first_is_the_size =
        is_size && preamble_read(text, 1, &preamble) && text->field_count > 0 && text->field_count != width;
}

bool vector_opening_read(struct source *source, struct listing *listing)
{
    struct survey survey = {0};
    struct source peek;
    struct text text;
    source_peek(&peek, source);
    if (text_open(&text, &peek))
        look_at_first_lines(&text, &survey, listing);
    text_close(&text);

    source_peek(&peek, source);
    peek.error = source->error;
    bool ok = text_open(&text, &peek) && text_next_with_comments(&text);
    while (ok && text.field_count > 0)
        ok = survey_line(&text, &survey, listing) && text_next_with_comments(&text);
    text_close(&text);
    const struct statements *statements = &listing->statements;
    bool is_octave_vector = is_stated(statements, TOPIC_DIALECT, DIALECT_DENSE) &&
                            (is_stated(statements, TOPIC_ROWS, 1) || is_stated(statements, TOPIC_COLS, 1));
    return (is_octave_vector || foreign_refuse(source)) && ok;
}
