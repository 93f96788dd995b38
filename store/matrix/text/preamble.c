#include "store/matrix/text/preamble.h"

#include <string.h>

enum { HEADINGS_MAX = 32 };

enum spelling { SPELT_VARIOUSLY, SPELT_WHOLE, SPELT_AS_FLOATS };

#define SEPARATORS ",;| " /* the last for any blanks */

struct header preamble_header(const struct preamble *preamble, char separator)
{
    if (preamble->separator)
        separator = (char)(preamble->separator == ' ' ? 0 : preamble->separator);
    return preamble->last_line ? header_parse(preamble->last, separator) : (struct header){0};
}

int margin_of(const struct text *text)
{
    int margin = 0;
    while (margin < text->field_count && margin + 1 < TEXT_FIELDS_MAX && text->fields[margin].length == 0)
        margin++;
    return margin;
}

/* pandas heads a frame without names with "0,1,2", after an empty cell if it writes the index. */
static bool is_numbering(const struct text *text, int margin)
{
    bool numbered = text->field_count > 1 && text->field_count <= 5 && margin_of(text) == margin;
    for (int i = margin; numbered && i < text->field_count; i++)
        numbered = field_is(text->fields[i], (const char[]){(char)('0' + i - margin), '\0'});
    return numbered;
}

static bool is_numbered_header(const struct text *text)
{
    return is_numbering(text, 1);
}

static bool is_entry(const struct text *text, int least, const struct preamble *preamble)
{
    int margin = margin_of(text), numbers = text_count_numbers(text);
    int filled = 0;
    for (int i = 0; i < text->field_count && i < TEXT_FIELDS_MAX; i++)
        filled += text->fields[i].length > 0;
    if (is_numbered_header(text) && preamble->headings == 0)
        return false;
    if (numbers == filled || (text_is_number(text, margin) && text_is_number(text, margin + 1)))
        return true;
    struct header header = preamble_header(preamble, text->separator);
    bool is_announced =
        header.count == text->field_count &&
        (header.names[0] == NAME_EMPTY || header.names[0] == NAME_ASIDE || header_names_ids(&header));
    is_announced |=
        least == 1 && text->separator && header.count >= text->field_count && text_is_number(text, 0);
    return numbers >= least && (is_announced || has_quoted_row_name(text) ||
                                text->source->options.column_count == text->field_count);
}

/* A heading that starts like an entry, and would be taken for a damaged one if it had an entry's width. */
struct suspect {
    int64_t line;
    int field_count;
    char quote[QUOTE_BYTES];
};

static void note_suspect(const struct text *text, struct suspect *suspect)
{
    int margin = margin_of(text), numbers = text_count_numbers(text), bad = margin;
    while (text_is_number(text, bad))
        bad++;
    if (bad >= text->field_count || bad >= TEXT_FIELDS_MAX)
        return;
    struct field first = text->fields[margin];
    size_t signs = strspn(first.start, "+-.");
    bool starts_as_number = signs < first.length && first.start[signs] >= '0' && first.start[signs] <= '9' &&
                            (numbers > 0 || text->field_count == 1);
    bool is_missing =
        field_is(first, "na") || field_is(first, "n/a") || field_is(first, "null") || *first.start == '#';
    if (starts_as_number || is_missing || numbers >= 2) {
        *suspect = (struct suspect){.line = text->line, .field_count = text->field_count};
        field_quote(text->fields[bad], suspect->quote);
    }
}

/* The present line from `start` on, cut to fit. */
static void copy_line(char copy[HEADING_BYTES], const struct text *text, const char *start)
{
    size_t length = (size_t)(text->next - 1 - start);
    length = length < HEADING_BYTES - 2 ? length : HEADING_BYTES - 2;
    memcpy(copy, start, length);
    memcpy(copy + length, "\n", 2);
}

static void keep_heading(struct text *text, struct preamble *preamble, bool is_understood)
{
    copy_line(preamble->last, text, text->line_start);
    preamble->last_line = text->line;
    preamble->headings++;
    if (text_count_numbers(text) > 0 && !is_understood)
        source_warn(text->source, WARNING_TITLE, text->line,
                    "this line has numbers, but is skipped as a title");
}

/* Under a header such as ",0" or "re,im", the line "0,5" is two cells. */
static int least_cells(const struct preamble *preamble, int least)
{
    struct header header = preamble_header(preamble, ',');
    return header.count == 2 && header.names[0] != NAME_UNKNOWN ? 2 : least;
}

struct comment {
    int64_t line;
    char words[HEADING_BYTES]; /* without the mark, or a label such as "columns:" */
    bool is_swap;              /* they start with the column and then the row */
};

/* Keeps the comment that is likeliest to be a header: the last that names both ids, before any remark in
 * parentheses. One with digits, such as "cols=5 rows=4", says something else. */
static void keep_comment(const struct text *text, const char *start, struct comment *comment)
{
    struct comment latest = {.line = text->line};
    const char *colon = memrchr(start, ':', strcspn(start, "(\n"));
    start = colon ? colon + 1 : start;
    copy_line(latest.words, text, start + strspn(start, "#%-= \t"));
    char *end = latest.words + strcspn(latest.words, "(\n");
    memcpy(end, "\n", 2);
    for (const char *separator = SEPARATORS; *separator; separator++) {
        struct header header = header_parse(latest.words, (char)(*separator == ' ' ? 0 : *separator));
        if (!header_names_ids(&header))
            continue;
        const struct field *second = &header.fields[1];
        latest.is_swap = header.names[0] == NAME_COL && header.names[1] == NAME_ROW &&
                         latest.words + strcspn(latest.words, DIGITS) >= second->start + second->length;
        if (latest.is_swap || !strpbrk(latest.words, DIGITS))
            *comment = latest;
        return;
    }
}

/* Like text_next, but heeds the comments that it passes. */
static bool next_uncommented(struct text *text, struct statements *statements, struct comment *comment)
{
    text->separator = 0;
    while (text->source->offset < TEXT_IDLE_BYTES) {
        if (!text_next_with_comments(text))
            return false;
        if (text->field_count == 0)
            return true;
        const char *start = text->fields[0].start;
        text_split(text, text->line_start, false);
        if (text->field_count > 0) {
            text_unread(text);
            return text_next(text);
        }
        if (statements->lines_heard < STATEMENT_LINES_MAX) {
            statements_hear(statements, start, text->line, LINE_PROSE);
            keep_comment(text, start, comment);
        }
    }
    return text_refuse_idle(text);
}

/* Whether `header` names each id once and has the entry's width. An unknown word between the ids, as in
 * "source -> target", makes it prose. */
static bool is_fitting(const struct header *header, const struct text *text)
{
    for (int i = 0, ids = 0; i < header->count; i++) {
        ids += header->names[i] <= NAME_COL;
        if (ids == 1 && header->names[i] == NAME_UNKNOWN)
            return false;
    }
    return header->count == text->field_count && header_count(header, NAME_ROW) == 1 &&
           header_count(header, NAME_COL) == 1;
}

/* The separator with which `line` is a header for the present entry, ' ' for blanks, or 0 if there is none.
 */
static char fitting_separator(const char *line, const struct text *text)
{
    for (const char *separator = SEPARATORS; *separator; separator++) {
        struct header header = header_parse(line, (char)(*separator == ' ' ? 0 : *separator));
        if (is_fitting(&header, text))
            return *separator;
    }
    return 0;
}

/* numpy.savetxt makes the header a comment, and parts its names however its caller did. */
static void find_header(const struct text *text, const struct comment *comment, struct preamble *preamble)
{
    struct header header = preamble_header(preamble, text->separator);
    if (header_names_ids(&header))
        return;
    if (preamble->last_line)
        preamble->separator = fitting_separator(preamble->last, text);
    if (preamble->separator || !comment->line)
        return;
    if (comment->line > preamble->last_line && !strpbrk(comment->words, DIGITS))
        preamble->separator = fitting_separator(comment->words, text);
    if (preamble->separator) {
        memcpy(preamble->last, comment->words, sizeof preamble->last);
        preamble->last_line = comment->line;
        preamble->is_comment = true;
    } else if (comment->is_swap) {
        struct statement *swap = &preamble->statements.on[TOPIC_SWAP];
        swap->line = comment->line;
        field_quote((struct field){comment->words, strcspn(comment->words, "\n")}, swap->quote);
    }
}

/* A copy that reads on through the lines at hand, and leaves `text` where it is. */
static struct text look_ahead(const struct text *text)
{
    struct text ahead = *text;
    ahead.is_block = true;
    return ahead;
}

static int next_width(struct text *ahead)
{
    ahead->separator = 0;
    if (text_next(ahead) && ahead->field_count > 0)
        text_choose_separator(ahead, 2);
    return text_is_number(ahead, margin_of(ahead)) ? ahead->field_count : 0;
}

/* Whether a line that would pass for an entry is announced as sizes, or is whole numbers of another width
 * than the entries after it. */
static bool is_line_of_sizes(const struct text *text, const struct preamble *preamble)
{
    const struct statements *statements = &preamble->statements;
    if (!text_is_whole_numbers(text) || preamble->has_sizes)
        return false;
    if (is_stated(statements, TOPIC_DIALECT, DIALECT_MORSE) ||
        is_stated(statements, TOPIC_DIALECT, DIALECT_SIZES_BELOW))
        return !is_firm(&statements->on[TOPIC_ENTRIES]);
    struct header header = preamble_header(preamble, text->separator);
    if (text->separator && (header_names_ids(&header) || text->source->options.column_count))
        return false;
    struct text ahead = look_ahead(text);
    int second = next_width(&ahead), third = next_width(&ahead);
    return second > 1 && second != text->field_count &&
           (third == second || (!third && text->field_count > 3));
}

/* How the values at hand below the present line are spelt. A float has a point or an exponent. */
static enum spelling spelling_below(const struct text *text)
{
    struct text ahead = look_ahead(text);
    int floats = 0, lines = 0, last = text->field_count - 1;
    for (; last < TEXT_FIELDS_MAX && text_next(&ahead) && ahead.field_count == text->field_count; lines++)
        floats += strspn(ahead.fields[last].start, "-" DIGITS) < ahead.fields[last].length;
    return lines > 0 && floats == lines ? SPELT_AS_FLOATS
           : lines > 0 && floats == 0   ? SPELT_WHOLE
                                        : SPELT_VARIOUSLY;
}

/* Without an index, "0,1,2" shows itself a header only by the floats below it. If the values are whole, or
 * parted by spaces as typed ones are, it could be either. */
static bool is_bare_numbering(const struct text *text, const struct comment *comment,
                              struct preamble *preamble)
{
    struct header header = preamble_header(preamble, text->separator);
    bool has_header =
        comment->line || header_names_ids(&header) || (text->separator && header.count == text->field_count);
    if (has_header || has_count(&preamble->statements) || !is_numbering(text, 0))
        return false;
    enum spelling below = spelling_below(text);
    bool has_cells =
        text->separator || memchr(text->line_start, '\t', (size_t)(text->next - text->line_start));
    if (below == SPELT_AS_FLOATS && has_cells)
        return true;
    preamble->may_be_numbering =
        text->field_count > 2 && (below == SPELT_AS_FLOATS || (below == SPELT_WHOLE && text->separator));
    return false;
}

/* Takes a table's line that starts as an entry does, and is none. */
static bool take_numbers(struct text *text, const struct comment *comment, struct preamble *preamble)
{
    if (is_line_of_sizes(text, preamble)) {
        preamble->has_sizes = true;
        statements_hear(&preamble->statements, text->line_start, text->line, LINE_SIZES);
        return true;
    }
    bool ends_in_letter = text->field_count == 3 && text->fields[2].length == 1 && !text_is_number(text, 2);
    if (ends_in_letter && !preamble->has_sizes && !preamble->last_line && !text->source->options.column_count)
        return preamble->has_sizes =
                   statements_hear(&preamble->statements, text->line_start, text->line, LINE_PROSE);
    if (!is_bare_numbering(text, comment, preamble))
        return false;
    source_warn(text->source, WARNING_TITLE, text->line,
                "this line is skipped as pandas' header; if it is an entry, give its value a decimal point");
    keep_heading(text, preamble, true);
    return true;
}

/* MATLAB prints a factor that is common to all values above them, as "1.0e+03 *". */
static bool is_scale_factor(const struct text *text)
{
    return text->field_count == 2 && text_is_number(text, 0) && field_is(text->fields[1], "*");
}

bool preamble_read(struct text *text, int least, struct preamble *preamble)
{
    *preamble = (struct preamble){0};
    struct suspect suspect = {0};
    struct comment comment = {0};
    struct statements *statements = &preamble->statements;
    bool is_table = least > 1;
    int64_t first_line = 0;
    char first_quote[QUOTE_BYTES];
    while (preamble->headings <= HEADINGS_MAX && text->source->offset < TEXT_IDLE_BYTES &&
           !(is_table && statements->refusal)) {
        if (!next_uncommented(text, statements, &comment))
            return false;
        if (text->field_count == 0)
            break;
        if (is_scale_factor(text))
            return REFUSE_LINE(
                text, "this is MATLAB's factor for the rounded values below; write them with writematrix");
        text_choose_separator(text, least_cells(preamble, least));
        if (text->field_count == 0)
            continue;
        if (is_entry(text, least, preamble)) {
            if (is_table && take_numbers(text, &comment, preamble))
                continue;
            if (is_table)
                find_header(text, &comment, preamble);
            preamble->is_unlike_rest =
                is_table && text_is_whole_numbers(text) && spelling_below(text) == SPELT_AS_FLOATS;
            return suspect.field_count != text->field_count ||
                   REFUSE(text->source, suspect.line,
                          "'%s' is not a number; if this line is a title, put # before it", suspect.quote);
        }
        if (preamble->headings == 0) {
            first_line = text->line;
            field_quote(text->fields[text_is_number(text, 0) && text->field_count > 1], first_quote);
        }
        bool is_understood =
            is_numbered_header(text) || statements_hear(statements, text->line_start, text->line, LINE_PROSE);
        if (!is_understood)
            note_suspect(text, &suspect);
        keep_heading(text, preamble, is_understood);
    }
    if (is_table && statements->refusal)
        return true;
    if (text->source->offset >= TEXT_IDLE_BYTES)
        return text_refuse_idle(text);
    struct header header = preamble_header(preamble, strchr(preamble->last, ',') ? ',' : 0);
    if (preamble->headings == 0 ||
        (text->field_count == 0 &&
         (header_names_ids(&header) || is_stated(&preamble->statements, TOPIC_ENTRIES, 0))))
        return true;
    return REFUSE(text->source, first_line, "'%s' is not a number%s", first_quote,
                  least == 1 ? ""
                             : ": this is no table of numbered rows and columns, nor Matrix Market, "
                               "Rutherford-Boeing, .npz, PETSc binary or METIS");
}
