#include "store/matrix/formats/market/header.h"

#include <inttypes.h>

/* Moves to the next line that has any cells, and lets it choose the separator. */
static bool next_cells(struct text *text, int least)
{
    for (int64_t start = text->source->offset; text->source->offset - start <= TEXT_IDLE_BYTES;) {
        text->separator = 0;
        if (!text_next(text))
            return false;
        if (text->field_count == 0)
            return true;
        text_choose_separator(text, least);
        if (text->field_count > 0)
            return true;
    }
    return text_refuse_idle(text);
}

static void warn_of_gaps(struct text *text, const int meanings[SLOT_COUNT])
{
    bool described = meanings[SLOT_FORMAT] != MARKET_UNSAID && meanings[SLOT_FIELD] != MARKET_UNSAID;
    if (meanings[SLOT_SYMMETRY] == MARKET_UNSAID)
        source_warn(
            text->source, WARNING_BANNER, text->line,
            described
                ? "the banner names no symmetry; read as general"
                : "the banner is missing or incomplete; read as general, and as the lines are laid out");
    if (!described || meanings[SLOT_OBJECT] == MARKET_UNSAID)
        source_warn(text->source, WARNING_BANNER, text->line,
                    "the banner is incomplete; read as the lines are laid out");
}

static bool check_banner(struct text *text, const struct market_header *header)
{
    if (header->field == FIELD_PATTERN && header->is_array)
        return REFUSE(text->source, text->line, "an array lists values, so it cannot be a pattern");
    if (header->field == FIELD_PATTERN && header->mirror == MIRROR_NEGATED)
        return REFUSE(text->source, text->line, "a pattern has no signs, so it cannot be skew-symmetric");
    if (header->is_vector && header->mirror != MIRROR_NONE)
        return REFUSE(text->source, text->line, "a vector cannot have a symmetry");
    return true;
}

static bool read_count(struct text *text, int index, const char *what, int64_t *count)
{
    if (!text_integer(text, index, what, count))
        return false;
    return *count >= 0 || REFUSE(text->source, text->line, "the %s %" PRId64 " is negative", what, *count);
}

static bool read_sizes(struct text *text, struct market_header *header, bool format_is_said)
{
    static const char *const layouts[2][2] = {{"rows columns entries", "rows columns"},
                                              {"length entries", "length"}};
    if (!next_cells(text, 2 - header->is_vector))
        return false;
    header->size_line = text->line;
    if (!format_is_said && header->field != FIELD_PATTERN)
        header->is_array = text->field_count == 2 - header->is_vector;
    int expected = 3 - header->is_vector - header->is_array;
    if (text->field_count == 0)
        return REFUSE(text->source, text->line, "the file ends before its size line");
    if (text->field_count != expected)
        return REFUSE(text->source, text->line, "the size line should be '%s', but has %d field%s",
                      layouts[header->is_vector][header->is_array], text->field_count,
                      text->field_count == 1 ? "" : "s");
    header->cols = 1;
    return read_count(text, 0, "row count", &header->rows) &&
           (header->is_vector || read_count(text, 1, "column count", &header->cols)) &&
           (header->is_array || read_count(text, expected - 1, "entry count", &header->entries));
}

static bool check_sizes(struct text *text, struct market_header *header)
{
    if (header->mirror != MIRROR_NONE && header->rows != header->cols)
        return REFUSE(text->source, text->line,
                      "a matrix with a symmetry must be square, but this is %" PRId64 " x %" PRId64,
                      header->rows, header->cols);
    if (header->is_array) {
        if ((double)header->rows * (double)header->cols >= 0x1p62)
            return REFUSE(text->source, text->line, "the array is too large");
        /* One triangle, with its diagonal unless it is skew. */
        int64_t side = header->mirror == MIRROR_NEGATED ? header->rows - 1 : header->rows;
        header->entries = header->mirror == MIRROR_NONE ? header->rows * header->cols : side * (side + 1) / 2;
    }
    return true;
}

/* The first entry chooses the separator, and the field if the banner does not. */
static bool look_at_entries(struct text *text, struct market_header *header, bool field_is_said)
{
    int indices = header->is_array ? 0 : 2 - header->is_vector;
    text->splits_complex = !field_is_said || header->field == FIELD_COMPLEX;
    if (!next_cells(text, indices + (field_is_said ? market_value_fields(header) : 0)))
        return false;
    if (!field_is_said && text->field_count == indices + 2)
        header->field = FIELD_COMPLEX;
    if (!field_is_said && indices > 0 && text->field_count == indices && header->mirror != MIRROR_NEGATED)
        header->field = FIELD_PATTERN;
    if (text->field_count > 0)
        text_unread(text);
    header->entry_fields = indices + market_value_fields(header);

    /* Each field takes a digit and a separator at least. */
    return source_check_promise(text->source, header->size_line, header->entries, "entries",
                                2.0 * header->entry_fields * (double)header->entries);
}

bool market_header_read(struct text *text, struct market_header *header)
{
    int meanings[SLOT_COUNT];
    struct statements statements = {0};
    if (!market_banner_read(text, meanings, &statements))
        return false;
    warn_of_gaps(text, meanings);
    bool field_is_said = meanings[SLOT_FIELD] != MARKET_UNSAID;
    *header = (struct market_header){
        .is_vector = meanings[SLOT_OBJECT] == true,
        .is_array = meanings[SLOT_FORMAT] == true,
        .field = field_is_said ? meanings[SLOT_FIELD] : FIELD_REAL,
        .mirror = meanings[SLOT_SYMMETRY] == MARKET_UNSAID ? MIRROR_NONE : meanings[SLOT_SYMMETRY],
        .statements = statements};
    statements_hear_comments(&header->statements, text->next, text->whole_end, text->line + 1);
    return check_banner(text, header) && read_sizes(text, header, meanings[SLOT_FORMAT] != MARKET_UNSAID) &&
           check_sizes(text, header) && look_at_entries(text, header, field_is_said);
}
