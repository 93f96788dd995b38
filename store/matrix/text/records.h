/* A text as its lines stand, for the formats where a column or an empty line has a meaning, or a line may
 * be of any length. Line ends are removed, and every kind of blank is a space. */
#ifndef SPMV_STORE_MATRIX_TEXT_RECORDS_H
#define SPMV_STORE_MATRIX_TEXT_RECORDS_H

#include "store/matrix/text/text.h"

static inline int64_t span_length(struct text_span span)
{
    return span.end - span.start;
}

static inline struct text_span span_trim(struct text_span span)
{
    while (span.start < span.end && *span.start == ' ')
        span.start++;
    while (span.end > span.start && span.end[-1] == ' ')
        span.end--;
    return span;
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

static inline struct field span_field(struct text_span span)
{
    return (struct field){span.start, (size_t)span_length(span)};
}

/* Moves to the very next line, and sets text->record and text->ended. */
bool records_next(struct text *text);

/* Moves to the next line that is not a comment, whose first word starts with % or #. */
bool records_next_uncommented(struct text *text);

/* Moves to the next line that is neither empty nor a comment. */
bool records_next_filled(struct text *text);

#endif
