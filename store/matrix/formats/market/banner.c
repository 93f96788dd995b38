/* Finds and reads the first line of a Matrix Market file, however it is typed. */
#include "store/matrix/formats/formats.h"
#include "store/matrix/formats/market/header.h"

#include <string.h>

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
      {"symmetric", MIRROR_EQUAL},
      {"hermitian", MIRROR_CONJUGATE},
      {"skew-symmetric", MIRROR_NEGATED},
      {"skew_symmetric", MIRROR_NEGATED},
      {"skewsymmetric", MIRROR_NEGATED},
      {"skew", MIRROR_NEGATED}}},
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
    char quote[QUOTE_BYTES];
    text->fields[0] = word;
    for (int slot = 0; slot < SLOT_COUNT && slot_of(word) == SLOT_COUNT; slot++)
        if (meanings[slot] == MARKET_UNSAID)
            return REFUSE(text->source, text->line, "the banner's %s is '%s', but should be %s",
                          slots[slot].name, text_quote(text, 0, quote), slots[slot].usual);
    if (slot_of(word) < SLOT_COUNT)
        return REFUSE(text->source, text->line, "the banner has a second %s, '%s'", slots[slot_of(word)].name,
                      text_quote(text, 0, quote));
    return REFUSE(text->source, text->line, "the banner ends in '%s', whose meaning is unknown",
                  text_quote(text, 0, quote));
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
    return *at != '\0' || REFUSE(text->source, text->line, "the banner holds a zero byte");
}

/* Comments and titles may stand above the banner, but nothing that could be data. */
bool market_banner_read(struct text *text, int meanings[SLOT_COUNT], struct statements *statements)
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
