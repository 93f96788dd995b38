/* Fields as numbers, and what the file as a whole says of its decimal marks. */
#include "store/matrix/text/text.h"

#include "profiler/text/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

const char *field_quote(struct field field, char quote[QUOTE_BYTES])
{
    size_t used = 0, shown = 0;
    for (; shown < field.length && used + sizeof "\\x00..." <= QUOTE_BYTES; shown++) {
        unsigned char c = (unsigned char)field.start[shown];
        used +=
            (size_t)snprintf(quote + used, QUOTE_BYTES - used, c >= ' ' && c <= '~' ? "%c" : "\\x%02x", c);
    }
    snprintf(quote + used, QUOTE_BYTES - used, "%s", shown < field.length ? "..." : "");
    return quote;
}

/* Spaces may group thousands only between semicolons. Elsewhere they could as well part two numbers. */
static enum number_form parse_field(const struct text *text, struct field field, double *value)
{
    enum number_form form = number_parse(field.start, field.length, value);
    if (form != NUMBER_INVALID || (text->separator != ';' && memchr(field.start, ' ', field.length)))
        return form;
    return number_parse_typeset(field.start, field.length, value);
}

bool text_is_number(const struct text *text, int index)
{
    if (index >= text->field_count || index >= TEXT_FIELDS_MAX)
        return false;
    struct field field = text->fields[index];
    double value;
    return parse_field(text, field, &value) != NUMBER_INVALID && field.start[0] != ',' &&
           field.start[field.length - 1] != ',';
}

int text_count_numbers(const struct text *text)
{
    int count = 0;
    for (int index = 0; index < TEXT_FIELDS_MAX; index++)
        count += text_is_number(text, index);
    return count;
}

bool text_is_whole_numbers(const struct text *text)
{
    for (int i = 0; i < text->field_count; i++)
        if (i == TEXT_FIELDS_MAX || text->fields[i].length == 0 ||
            strspn(text->fields[i].start, DIGITS) < text->fields[i].length)
            return false;
    return true;
}

/* Semicolons part cells where, and because, a comma marks decimals. */
static void note_mark(struct text *text, enum number_form form)
{
    int64_t *first_line = form == NUMBER_POINT                             ? &text->point_line
                          : form == NUMBER_COMMA || text->separator == ';' ? &text->comma_line
                                                                           : &text->doubtful_comma_line;
    if (form != NUMBER_PLAIN && *first_line == 0)
        *first_line = text->line;
}

bool text_real(struct text *text, int index, double *value)
{
    enum number_form form = parse_field(text, text->fields[index], value);
    if (text->fields[index].length == 0)
        return REFUSE_LINE(text, "cell %d is empty", index + 1);
    if (form == NUMBER_TOO_LARGE)
        return REFUSE_LINE(text, "%s is too large for double precision", QUOTE(text->fields[index]));
    if (form == NUMBER_INVALID)
        return REFUSE_LINE(text, "'%s' is not a number", QUOTE(text->fields[index]));
    note_mark(text, form);
    return true;
}

bool text_integer(struct text *text, int index, const char *what, int64_t *value)
{
    if (field_digits(text->fields[index], value))
        return true;
    if (text->fields[index].length == 0)
        return REFUSE_LINE(text, "the %s is missing", what);
    double real = NAN;
    enum number_form form = parse_field(text, text->fields[index], &real);
    if (form == NUMBER_TOO_LARGE || fabs(real) >= 0x1p53)
        return REFUSE_LINE(text, "the %s %s is too large", what, QUOTE(text->fields[index]));
    if (real != trunc(real) || form == NUMBER_DOUBTFUL_COMMA)
        return REFUSE_LINE(text, "the %s '%s' is not a whole number", what, QUOTE(text->fields[index]));
    /* 1.000 is a thousand where commas mark decimals. */
    note_mark(text, form);
    *value = (int64_t)real;
    return true;
}

bool text_finish(struct text *text)
{
    int64_t comma_line = text->comma_line ? text->comma_line : text->doubtful_comma_line;
    if (comma_line && text->point_line)
        return REFUSE(text->source, comma_line,
                      "this number has a comma, but the one on line %" PRId64 " has a decimal point",
                      text->point_line);
    if (comma_line && !text->comma_line)
        return REFUSE(text->source, comma_line,
                      "the comma in this number could mark decimals or thousands; use a point, or no comma");
    if (comma_line)
        source_warn(text->source, WARNING_DECIMAL_COMMA, comma_line, DECIMAL_COMMA_WARNING);
    if (text->open_line)
        source_warn(text->source, WARNING_OPEN_LINE, text->open_line, OPEN_LINE_WARNING);
    return true;
}
