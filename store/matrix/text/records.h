/* A source as its lines stand, for the formats where a column or an empty line has a meaning, or a line may
 * be of any length. Line ends are removed, and every kind of blank is a space. */
#ifndef SPMV_STORE_MATRIX_TEXT_RECORDS_H
#define SPMV_STORE_MATRIX_TEXT_RECORDS_H

#include "store/matrix/text/text.h"

struct text_span {
    const char *start, *end;
};

static inline int64_t span_length(struct text_span span)
{
    return span.end - span.start;
}

/* Takes the next word off the front of `rest`. Returns whether there was one. */
static inline bool span_take_word(struct text_span *rest, struct text_span *word)
{
    const char *at = rest->start;
    while (at < rest->end && *at == ' ')
        at++;
    word->start = at;
    while (at < rest->end && *at != ' ')
        at++;
    word->end = rest->start = at;
    return at > word->start;
}

/* Whether all of it is a whole number, which R and MATLAB may write as 1e+05. */
bool span_integer(struct text_span span, int64_t *value);

static inline const char *span_quote(struct text_span span, char quote[QUOTE_BYTES])
{
    return field_quote((struct field){span.start, (size_t)span_length(span)}, quote);
}

struct records {
    struct source *source;
    int64_t line;          /* the number of the present line, from 1 */
    struct text_span text; /* of that line, without trailing blanks; valid until the next is read */
    bool ended;            /* there is no present line */
    bool unterminated;     /* it has no line end */

    struct text lines;
    int64_t idle_bytes; /* in the lines that were skipped */
};

/* Call records_close whether or not this succeeds. */
bool records_open(struct records *records, struct source *source);

void records_close(struct records *records);

bool records_next(struct records *records);

/* Moves to the next line that is not a comment, whose first word starts with % or #. */
bool records_next_uncommented(struct records *records);

/* Moves to the next line that is neither empty nor a comment. */
bool records_next_filled(struct records *records);

#endif
