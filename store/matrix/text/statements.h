/* What a file says of its matrix in comments, titles and a line of sizes. */
#ifndef SPMV_STORE_MATRIX_TEXT_STATEMENTS_H
#define SPMV_STORE_MATRIX_TEXT_STATEMENTS_H

#include "store/matrix/assemble/assemble.h"
#include "store/matrix/text/text.h"

enum topic {
    /* Counts, in the order of TOPIC_LETTERS. */
    TOPIC_ROWS,
    TOPIC_COLS,
    TOPIC_VERTICES, /* whose ids may have gaps */
    TOPIC_ENTRIES,
    TOPIC_EDGES,  /* which may each be listed twice */
    TOPIC_LENGTH, /* one number for the size, which suits a vector */
    TOPIC_FIRST,  /* these three are numbers on a line that does not name them */
    TOPIC_SECOND,
    TOPIC_THIRD,
    /* Choices. */
    TOPIC_BASE,     /* enum index_base */
    TOPIC_SYMMETRY, /* enum symmetry */
    TOPIC_LISTING,  /* enum listing_extent */
    TOPIC_GRAPH,    /* true: an edge may be listed either way round */
    TOPIC_SIGNED,   /* true: a mirror image would be negated or conjugated */
    TOPIC_UNIT_DIAGONAL,
    TOPIC_SWAP,    /* true: the column comes before the row */
    TOPIC_DIALECT, /* enum dialect */
    TOPIC_COUNT,
};

#define TOPIC_LETTERS "RCVNELXYZ"

/* One more than enum mirroring, since 0 says nothing. */
enum symmetry { SYMMETRY_GENERAL = 1, SYMMETRY_EQUAL, SYMMETRY_SKEW, SYMMETRY_HERMITIAN };

enum listing_extent { LISTS_TRIANGLE = 1, LISTS_EACH_ONCE };

enum dialect {
    DIALECT_KONECT = 1,  /* a fourth column is the time */
    DIALECT_SCRIPT,      /* MATLAB's code around spconvert, whose fourth column is the imaginary part */
    DIALECT_PAIRS,       /* values are (real,imaginary) */
    DIALECT_DENSE,       /* Octave's array */
    DIALECT_SMS,         /* the last line is 0 0 0 */
    DIALECT_HYPRE,       /* it may be one process's part */
    DIALECT_MORSE,       /* FreeFEM's */
    DIALECT_SIZES_BELOW, /* the next numbers are rows, columns and entries */
};

struct statement {
    int64_t line; /* 0: there is none */
    int64_t value;
    bool is_loose; /* the words may be about something else, so it is never followed unannounced */
    char quote[QUOTE_BYTES];
};

/* Beyond this many, comments and titles are not heard. */
enum { STATEMENT_LINES_MAX = 1000 };

struct statements {
    struct statement on[TOPIC_COUNT];
    struct statement against[TOPIC_COUNT]; /* the first that disagrees */
    struct statement refused;              /* the first that rules the file out */
    const char *refusal;                   /* what follows its quotation; NULL if there is none */
    int lines_heard;
};

static inline bool is_firm(const struct statement *statement)
{
    return statement->line && !statement->is_loose;
}

static inline bool is_stated(const struct statements *statements, enum topic topic, int64_t value)
{
    return is_firm(&statements->on[topic]) && statements->on[topic].value == value;
}

static inline bool has_count(const struct statements *statements)
{
    return is_firm(&statements->on[TOPIC_ENTRIES]) || is_firm(&statements->on[TOPIC_EDGES]);
}

/* A comment or title, or whole numbers that are known to be no entry. */
enum line_kind { LINE_PROSE, LINE_SIZES };

/* `start` is in a line that ends in '\n'. Its statements are firm only if each of its words is known, since
 * any other could turn their sense. Returns whether it made a firm one. */
bool statements_hear(struct statements *statements, const char *start, int64_t line, enum line_kind kind);

/* Hears the comments with which [at, end) starts. It is whole lines, of which the first is `line`. */
void statements_hear_comments(struct statements *statements, const char *at, const char *end, int64_t line);

/* Refuses with the statement in quotation marks, and the rest of the sentence. */
#define REFUSE_STATEMENT(source, statement, format, ...)                                                     \
    REFUSE(source, (statement)->line, "'%s' " format, (statement)->quote, ##__VA_ARGS__)

void statement_warn(struct source *source, enum warning kind, const struct statement *statement,
                    const char *rest);

/* Fails if two firm statements on `topic` disagree. `remedy` ends the message. */
bool statements_agree(const struct statements *statements, enum topic topic, struct source *source,
                      const char *remedy);

/* A way in which files state things.
 * A pattern is a run of words and whole numbers, whatever their case and the marks between them. Its terms:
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
