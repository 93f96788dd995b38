#include "store/matrix/formats/market/header.h"

#include "store/matrix/formats/formats.h"

#include <inttypes.h>

enum { MARKET_UNSAID = -1 };

/* What a banner says, each part perhaps MARKET_UNSAID. */
enum { SLOT_OBJECT, SLOT_FORMAT, SLOT_FIELD, SLOT_SYMMETRY, SLOT_COUNT };

struct word {
    const char *spelling;
    int meaning;
};

/* The words of the banner, in their usual order. A real matrix that is Hermitian is symmetric. */
static const struct slot {
    const char *name, *usual;
    struct word words[10];
} slots[SLOT_COUNT] = {
    {"object", "matrix", {{"matrix", false}, {"vector", true}}},
    {"format", "coordinate or array", {{"coordinate", false}, {"array", true}}},
    {"field",
     "real, complex, integer or pattern",
     {{"real", FIELD_REAL},
      {"double", FIELD_REAL},
      {"float", FIELD_REAL},
      {"integer", FIELD_INTEGER},
      {"unsigned-integer", FIELD_INTEGER},
      {"pattern", FIELD_PATTERN},
      {"complex", FIELD_COMPLEX}}},
    {"symmetry",
     "general, symmetric, skew-symmetric or hermitian",
     {{"general", MIRROR_NONE},
      {"unsymmetric", MIRROR_NONE},
      {"symmetric", MIRROR_SAME},
      {"hermitian", MIRROR_CONJUGATE},
      {"skew-symmetric", MIRROR_NEGATIVE},
      {"skew_symmetric", MIRROR_NEGATIVE},
      {"skewsymmetric", MIRROR_NEGATIVE},
      {"skew", MIRROR_NEGATIVE}}},
};

/* A spreadsheet adds separators and quotation marks to the line. The word is empty at the end of it. */
static struct field next_word(const char **at, const char *skipped)
{
    *at += strspn(*at, skipped);
    struct field word = {*at, strcspn(*at, " \t,;\"\n")};
    *at += word.length;
    return word;
}

#define NEXT_WORD(at) next_word(at, " \t,;\"")
#define FIRST_WORD(at) next_word(at, " \t\"%#")

static int meaning_of(struct field word, int slot)
{
    for (const struct word *known = slots[slot].words; known->spelling; known++)
        if (field_is(word, known->spelling))
            return known->meaning;
    return MARKET_UNSAID;
}

static int slot_of(struct field word)
{
    int slot = 0;
    while (slot < SLOT_COUNT && meaning_of(word, slot) == MARKET_UNSAID)
        slot++;
    return slot;
}

/* What follows "%%MatrixMarket", or NULL if this line is no banner. With fewer % signs it may be a comment
 * that starts with that word, so the next must be a banner's too. */
static const char *banner_words(const struct text *text)
{
    const char *at = text->fields[0].start;
    struct field first = FIRST_WORD(&at);
    if (!field_is(first, "matrixmarket"))
        return NULL;
    const char *words = at;
    bool is_proper = first.start - text->fields[0].start >= 2 && memcmp(first.start - 2, "%%", 2) == 0;
    return is_proper || slot_of(NEXT_WORD(&at)) < SLOT_COUNT ? words : NULL;
}

/* Such as "%%MatrixMarkt matrix coordinate real symmetric", which a table would skip as a comment. */
static bool is_misspelled_banner(const struct text *text)
{
    unsigned seen = 0;
    const char *at = text->fields[0].start;
    for (struct field word = FIRST_WORD(&at); word.length > 0; word = NEXT_WORD(&at))
        seen |= 1U << slot_of(word);
    unsigned telling = 1U << SLOT_FORMAT | 1U << SLOT_FIELD | 1U << SLOT_SYMMETRY;
    return (seen & telling) == telling;
}

static bool is_comment(const struct text *text)
{
    const char *start = text->fields[0].start;
    start += *start == '"';
    return *start == '%' || *start == '#';
}

static bool has_banner(struct text *text)
{
    while (text_next_with_comments(text) && text->field_count)
        if (banner_words(text) || is_misspelled_banner(text))
            return true;
    return false;
}

bool market_recognise(const struct source *source)
{
    return memmem(source->head, source->head_bytes, "%%MatrixMarket", 14) || text_peek(source, has_banner);
}

static bool refuse_word(struct text *text, struct field word, const int meanings[SLOT_COUNT])
{
    for (int slot = 0; slot < SLOT_COUNT && slot_of(word) == SLOT_COUNT; slot++)
        if (meanings[slot] == MARKET_UNSAID)
            return REFUSE_LINE(text, "the banner's %s is '%s', but should be %s", slots[slot].name,
                               QUOTE(word), slots[slot].usual);
    if (slot_of(word) < SLOT_COUNT)
        return REFUSE_LINE(text, "the banner has a second %s, '%s'", slots[slot_of(word)].name, QUOTE(word));
    return REFUSE_LINE(text, "the banner ends in '%s', whose meaning is unknown", QUOTE(word));
}

static bool read_words(struct text *text, const char *at, int meanings[SLOT_COUNT])
{
    struct field previous = {0};
    for (struct field word; (word = NEXT_WORD(&at)).length > 0 && !strchr("%#", *word.start);
         previous = word) {
        int slot = slot_of(word);
        if (field_is(previous, "skew") && field_is(word, "symmetric"))
            continue;
        if (slot == SLOT_COUNT || meanings[slot] != MARKET_UNSAID)
            return refuse_word(text, word, meanings);
        meanings[slot] = meaning_of(word, slot);
    }
    return *at != '\0' || REFUSE_LINE(text, "the banner holds a zero byte");
}

/* Comments and titles may stand above the banner, but nothing that could be data. Leaves `text` on the
 * banner, or where the format was forced on a file without one, before the size line. */
static bool read_banner(struct text *text, int meanings[SLOT_COUNT], struct statements *statements)
{
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        meanings[slot] = MARKET_UNSAID;
    while (text->source->offset < TEXT_IDLE_BYTES) {
        if (!text_next_with_comments(text))
            return false;
        const char *words = text->field_count > 0 ? banner_words(text) : NULL;
        if (words)
            return read_words(text, words, meanings);
        if (text->field_count == 0)
            break;
        statements_hear(statements, text->line_start, text->line, LINE_PROSE);
        if (is_comment(text))
            continue;
        if (text_is_number(text, 0) && text->source->options.format && !market_recognise(text->source)) {
            text_unread(text);
            return true;
        }
        if (text_is_number(text, 0))
            break;
        source_warn(text->source, WARNING_TITLE, text->line, "the text above the banner is skipped");
    }
    return REFUSE(text->source, 1, "the file should start with a banner such as '%s'",
                  "%%MatrixMarket matrix coordinate real general");
}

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
        return REFUSE_LINE(text, "an array lists values, so it cannot be a pattern");
    if (header->field == FIELD_PATTERN && header->mirror == MIRROR_NEGATIVE)
        return REFUSE_LINE(text, "a pattern has no signs, so it cannot be skew-symmetric");
    if (header->is_vector && header->mirror != MIRROR_NONE)
        return REFUSE_LINE(text, "a vector cannot have a symmetry");
    return true;
}

static bool read_count(struct text *text, int index, const char *what, int64_t *count)
{
    if (!text_integer(text, index, what, count))
        return false;
    return *count >= 0 || REFUSE_LINE(text, "the %s %" PRId64 " is negative", what, *count);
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
        return REFUSE_LINE(text, "the file ends before its size line");
    if (text->field_count != expected)
        return REFUSE_LINE(text, "the size line should be '%s', but has %d field%s",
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
        return REFUSE_LINE(text,
                           "a matrix with a symmetry must be square, but this is %" PRId64 " x %" PRId64,
                           header->rows, header->cols);
    if (header->is_array) {
        if ((double)header->rows * (double)header->cols >= 0x1p62)
            return REFUSE_LINE(text, "the array is too large");
        /* One triangle, with its diagonal unless it is skew. */
        int64_t side = header->mirror == MIRROR_NEGATIVE ? header->rows - 1 : header->rows;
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
    if (!field_is_said && indices > 0 && text->field_count == indices && header->mirror != MIRROR_NEGATIVE)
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
    if (!read_banner(text, meanings, &statements))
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
