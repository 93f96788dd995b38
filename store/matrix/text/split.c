/* One line into fields. */
#include "store/matrix/text/text.h"

#include <string.h>

static bool is_in_field(char c)
{
    return (signed char)c > ' ' || !(is_blank(c) || c == '\n');
}

static const char *skip_blanks(const char *at, char separator)
{
    while (is_blank(*at) && *at != separator)
        at++;
    return at;
}

static bool starts_comment(const char *at)
{
    at += *at == '"';
    if (*at != '#')
        return *at == '%';
    /* A spreadsheet's failed cell must spoil its line, and not vanish. */
    static const char *const failures[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++)
        if (strncmp(at, failures[i], strlen(failures[i])) == 0)
            return false;
    return true;
}

static struct field trimmed(const char *start, const char *end)
{
    while (start < end && is_blank(*start))
        start++;
    while (end > start && is_blank(end[-1]))
        end--;
    return (struct field){start, (size_t)(end - start)};
}

/* The end of a cell that starts with a quotation mark, or NULL unless the closing one ends it. */
static const char *end_of_quoted(const char *at, char separator)
{
    for (at++; *at != '"' || at[1] == '"'; at += *at == '"' ? 2 : 1)
        if (*at == '\n')
            return NULL;
    if (!separator)
        return is_in_field(at[1]) ? NULL : at + 1;
    const char *after = skip_blanks(at + 1, separator);
    return *after == separator || *after == '\n' || starts_comment(after) ? at + 1 : NULL;
}

static const char *end_of_bare(const char *at, char separator)
{
    if (!separator)
        while (is_in_field(*at))
            at++;
    else
        while (*at != separator && *at != '\n' && !(is_blank(*at) && starts_comment(at + 1)))
            at++;
    return at;
}

/* Where the parenthesis closes, if `at` opens one that could hold a complex number; otherwise `at`. */
static const char *skip_enclosed(const char *at)
{
    enum { ENCLOSED_BYTES_MAX = 128 };
    for (int i = 1; *at == '(' && i < ENCLOSED_BYTES_MAX && at[i] != '\n'; i++)
        if (at[i] == ')')
            return at + i;
    return at;
}

static const char *take_field(const struct text *text, const char *at, bool plain, struct field *field,
                              bool *quoted)
{
    char separator = text->separator;
    const char *end = !plain && *at == '"' ? end_of_quoted(at, separator) : NULL;
    *quoted = end != NULL;
    if (!end)
        end = end_of_bare(text->splits_complex ? skip_enclosed(at) : at, separator);
    *field = trimmed(at + *quoted, end - *quoted);
    at = skip_blanks(end, separator);
    return at + (separator && *at == separator);
}

const char *text_next_field(const struct text *text, const char *at, struct field *field)
{
    bool quoted;
    return take_field(text, skip_blanks(at, text->separator), false, field, &quoted);
}

static void store_field(struct text *text, int index, struct field field, bool quoted)
{
    if (index < TEXT_FIELDS_MAX) {
        text->fields[index] = field;
        text->quoted |= (unsigned)quoted << index;
    }
    if (field.length > 0)
        text->field_count = index + 1;
}

const char *text_split(struct text *text, const char *at, bool plain)
{
    char separator = text->separator;
    text->field_count = 0;
    text->quoted = text->paired = 0;
    for (int index = 0;; index++) {
        at = skip_blanks(at, separator);
        if (!plain && starts_comment(at))
            at = rawmemchr(at, '\n');
        if (*at == '\n')
            return at + 1;
        struct field field, parts[2];
        bool quoted;
        at = take_field(text, at, plain, &field, &quoted);
        if (text->splits_complex && field_split_complex(field, parts)) {
            text->paired |= index < TEXT_FIELDS_MAX ? 1U << index : 0;
            store_field(text, index++, parts[0], false);
            store_field(text, index, parts[1], false);
        } else {
            store_field(text, index, field, quoted);
        }
    }
}

static int count_numbers_with(struct text *text, char separator)
{
    text->separator = separator;
    text_split(text, text->line_start, false);
    return text->field_count == 0 ? TEXT_FIELDS_MAX + 1 : text_count_numbers(text);
}

void text_choose_separator(struct text *text, int least)
{
    int most = count_numbers_with(text, 0);
    if (most == text->field_count && most >= least)
        return;
    char best = 0;
    for (const char *separator = ";,|"; *separator; separator++) {
        int numbers = count_numbers_with(text, *separator);
        if (numbers > most) {
            most = numbers;
            best = *separator;
        }
    }
    count_numbers_with(text, best);
}

/* Not tolower, which follows the locale. */
bool field_is(struct field field, const char *word)
{
    if (field.length != strlen(word))
        return false;
    for (size_t i = 0; i < field.length; i++) {
        char c = field.start[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word[i])
            return false;
    }
    return true;
}
