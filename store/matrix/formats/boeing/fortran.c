#include "store/matrix/formats/boeing/fortran.h"

#include "profiler/text/number.h"

enum { DEPTH_MAX = 4, COLUMNS_LIMIT = 1 << 16, ABSENT = -1, CARD_DATA_COLUMNS = 72, CARD_COLUMNS = 80 };

struct parser {
    struct text_span *rest;
    struct fortran_format *format;
    int column, scale;
    int depth;
    struct {
        int repeat, first_field, first_column;
    } groups[DEPTH_MAX];
};

/* In capitals. Blanks mean nothing in a format. */
static char peek(struct parser *parser)
{
    struct text_span *rest = parser->rest;
    while (rest->start < rest->end && *rest->start == ' ')
        rest->start++;
    if (rest->start == rest->end)
        return '\0';
    return (char)(*rest->start >= 'a' && *rest->start <= 'z' ? *rest->start - 'a' + 'A' : *rest->start);
}

static bool take(struct parser *parser, const char *choices)
{
    char next = peek(parser);
    bool found = next && strchr(choices, next);
    parser->rest->start += found;
    return found;
}

static int take_count(struct parser *parser)
{
    int count = ABSENT;
    for (; is_digit(peek(parser)); parser->rest->start++)
        if (count < COLUMNS_LIMIT)
            count = (count == ABSENT ? 0 : count * 10) + *parser->rest->start - '0';
    return count;
}

static bool add_field(struct parser *parser, struct fortran_field field)
{
    if (parser->format->count == FORTRAN_FIELDS_MAX)
        return false;
    parser->format->fields[parser->format->count++] = field;
    return true;
}

/* Iw, Iw.m, Fw.d, or Ew.d and its kin with an optional Ee. The letter has been taken. */
static bool add_fields(struct parser *parser, int repeat, bool is_integer)
{
    int width = take_count(parser), decimals = take(parser, ".") ? take_count(parser) : 0;
    if (width < 1 || width > FORTRAN_WIDTH_MAX || decimals < 0 ||
        (take(parser, "E") && take_count(parser) < 1))
        return false;
    for (; repeat > 0; repeat--, parser->column += width)
        if (!add_field(parser, (struct fortran_field){parser->column, width, is_integer ? 0 : decimals,
                                                      is_integer ? 0 : parser->scale}))
            return false;
    return true;
}

static bool open_group(struct parser *parser, int repeat)
{
    if (parser->depth == DEPTH_MAX)
        return false;
    parser->groups[parser->depth].repeat = repeat;
    parser->groups[parser->depth].first_field = parser->format->count;
    parser->groups[parser->depth++].first_column = parser->column;
    return true;
}

static bool close_group(struct parser *parser)
{
    int depth = --parser->depth, end_field = parser->format->count;
    int width = parser->column - parser->groups[depth].first_column;
    for (int copy = 1; copy < parser->groups[depth].repeat && width > 0; copy++, parser->column += width) {
        for (int i = parser->groups[depth].first_field; i < end_field; i++) {
            struct fortran_field field = parser->format->fields[i];
            field.column += copy * width;
            if (!add_field(parser, field))
                return false;
        }
        if (parser->column > COLUMNS_LIMIT)
            return false;
    }
    return true;
}

static bool take_item(struct parser *parser)
{
    if (take(parser, ","))
        return true;
    if (take(parser, ")"))
        return close_group(parser);
    bool negative = take(parser, "-"), has_sign = negative || take(parser, "+");
    int count = take_count(parser), repeat = count == ABSENT ? 1 : count;
    if (take(parser, "P")) {
        parser->scale = negative ? -count : count;
        return count != ABSENT;
    }
    if (has_sign || repeat == 0)
        return false;
    if (take(parser, "("))
        return open_group(parser, repeat);
    if (take(parser, "X")) {
        parser->column += repeat;
        return true;
    }
    if (take(parser, "I"))
        return add_fields(parser, repeat, true);
    if (take(parser, "E")) {
        take(parser, "SN");
        return add_fields(parser, repeat, false);
    }
    if (take(parser, "DFGQ"))
        return add_fields(parser, repeat, false);
    if (take(parser, "S")) { /* S, SP and SS concern only output */
        take(parser, "PS");
        return true;
    }
    return take(parser, "B") && take(parser, "NZ");
}

bool fortran_take_format(struct text_span *rest, struct fortran_format *format)
{
    struct parser parser = {.rest = rest, .format = format};
    format->count = 0;
    if (!take(&parser, "("))
        return false;
    if (take(&parser, "*"))
        return take(&parser, ")");
    for (open_group(&parser, 1); parser.depth > 0;)
        if (!take_item(&parser) || parser.column > COLUMNS_LIMIT)
            return false;
    return format->count > 0;
}

static bool is_exponent_letter(char c)
{
    return (c | 0x20) == 'e' || (c | 0x20) == 'd' || (c | 0x20) == 'q';
}

/* Old compilers wrote the plus of an exponent as a blank. */
static bool has_gap(struct text_span text)
{
    for (const char *at = text.start + 1; at < text.end; at++)
        if (*at == ' ' && !is_exponent_letter(at[-1]))
            return true;
    return false;
}

/* A punched card may have a sequence number in its last eight columns. */
static struct text_span without_sequence_number(const struct fortran_format *format, struct text_span line)
{
    const struct fortran_field *last = &format->fields[format->count - 1];
    if (span_length(line) != CARD_COLUMNS || last->column + last->width > CARD_DATA_COLUMNS)
        return line;
    return (struct text_span){line.start,
                              span_trim((struct text_span){line.start, line.start + CARD_DATA_COLUMNS}).end};
}

/* Either every number ends where its field does, as Fortran writes them, or else no cut falls inside a run of
 * digits. */
int fortran_cut(const struct fortran_format *format, struct text_span line,
                struct text_span fields[FORTRAN_FIELDS_MAX])
{
    if (format->count == 0)
        return 0;
    line = without_sequence_number(format, line);
    bool flush_right = true, cuts_are_plain = true;
    const char *done = line.start;
    int count = 0;
    for (; count < format->count && format->fields[count].column < span_length(line); count++) {
        const struct fortran_field *field = &format->fields[count];
        const char *start = line.start + field->column;
        struct text_span whole = {start, line.end - start < field->width ? line.end : start + field->width};
        fields[count] = span_trim(whole);
        if (span_length(fields[count]) == 0 || has_gap(fields[count]) ||
            span_length(span_trim((struct text_span){done, start})) > 0)
            return 0;
        flush_right &= fields[count].end - start == field->width;
        cuts_are_plain &= start == line.start || start[-1] == ' ' || *start == ' ' ||
                          ((*start == '-' || *start == '+') && !is_exponent_letter(start[-1]));
        done = whole.end;
    }
    return done == line.end && (flush_right || cuts_are_plain) ? count : 0;
}

static bool convert(const char *text, size_t length, int power, struct fortran_real *real)
{
    enum number_form form = number_parse_shifted(text, length, power, &real->value);
    real->has_comma = form == NUMBER_COMMA || form == NUMBER_DOUBTFUL_COMMA;
    return form != NUMBER_INVALID && form != NUMBER_TOO_LARGE;
}

/* An exponent is a letter, a sign or both, then digits. */
static bool scan_exponent(struct text_span text, int *exponent)
{
    const char *at = text.start + is_exponent_letter(*text.start);
    bool negative = at < text.end && *at == '-';
    at += at < text.end && (*at == '-' || *at == '+' || *at == ' ');
    if (at == text.start || at == text.end)
        return false;
    for (*exponent = 0; at < text.end && is_digit(*at); at++)
        if (*exponent < COLUMNS_LIMIT * 16)
            *exponent = *exponent * 10 + (*at - '0');
    *exponent = negative ? -*exponent : *exponent;
    return at == text.end;
}

/* The digits are converted with the exponent that they mean, so that they are rounded only once. */
bool fortran_real(struct text_span text, const struct fortran_field *field, struct fortran_real *real)
{
    *real = (struct fortran_real){0};
    const char *first_digit = text.start + (*text.start == '-' || *text.start == '+'), *end = first_digit;
    bool has_point = false;
    for (; end < text.end && (is_digit(*end) || *end == '.' || *end == ','); end++)
        has_point |= !is_digit(*end);
    bool has_exponent = end < text.end;
    bool is_usual = has_point && text.end - end > 1 && is_exponent_letter(*end) && end[1] != ' ';
    if (!field || is_usual || end == first_digit)
        return convert(text.start, (size_t)span_length(text), 0, real);

    int exponent = 0, shift = (has_point ? 0 : field->decimals) + (has_exponent ? 0 : field->scale);
    if (has_exponent && !scan_exponent((struct text_span){end, text.end}, &exponent))
        return false;
    if (!convert(text.start, (size_t)(end - text.start), exponent - shift, real))
        return false;
    real->rescaled = shift != 0 && real->value != 0;
    return true;
}
