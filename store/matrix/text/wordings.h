/* The ways in which files state things. */
#ifndef SPMV_STORE_MATRIX_TEXT_WORDINGS_H
#define SPMV_STORE_MATRIX_TEXT_WORDINGS_H

#include "store/matrix/text/statements.h"

/* A pattern is a run of words and whole numbers, whatever their case and the marks between them. Its terms:
 *
 *     one|two   any of these, in which ? is any letter
 *     R         a number, which is stated for the topic with that letter in TOPIC_LETTERS; # is any number
 *     :         a colon or an equals sign must follow the word before
 *     ^ and $   the line's start and end
 */
struct wording {
    const char *pattern;
    int says[TOPIC_COUNT];
    int added;           /* to each number */
    bool is_loose;       /* even where the whole line is known */
    bool is_common;      /* it is said of many things, so in prose it counts only as a clause of its own */
    bool is_of_sizes;    /* it holds only for a LINE_SIZES */
    enum dialect within; /* or only once this is stated */
    const char *refusal; /* what follows the quotation */
};

/* At each word of a line, the first that matches takes its words. The last has no pattern. */
extern const struct wording wordings[];

/* Words that state nothing, and leave the sense of the others as it is. */
extern const char neutral_words[];

#endif
