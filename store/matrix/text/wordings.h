/* The ways in which files state things. */
#ifndef SPMV_STORE_MATRIX_TEXT_WORDINGS_H
#define SPMV_STORE_MATRIX_TEXT_WORDINGS_H

#include "store/matrix/text/statements.h"

/* A pattern is a run of words and whole numbers, whatever their case and the marks between them. Its terms:
 *
 *     one|two   any of these, in which ? is any letter
 *     R         a number, which is stated for the topic with that letter in TOPIC_LETTERS; # is any number
 *     ^ and $   the line's start and end
 */
struct wording {
    const char *pattern;
    int says[TOPIC_COUNT];
    int added; /* to each number */
    bool is_loose;
    bool is_of_sizes;    /* it holds only for a LINE_SIZES */
    enum dialect within; /* or only once this is stated */
    const char *refusal; /* what follows the quotation */
};

/* At each word of a line, the first that matches takes its words. The last has no pattern. */
extern const struct wording wordings[];

/* Words that turn a match after them, or before them, into talk of something else. */
extern const char voiding_before[], voiding_after[];

#endif
