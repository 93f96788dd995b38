/* A source of UTF-8 as lines of fields, whatever its line ends, indentation and comments. */
#ifndef SPMV_STORE_MATRIX_TEXT_TEXT_H
#define SPMV_STORE_MATRIX_TEXT_TEXT_H

#include "profiler/text/digits.h"
#include "store/matrix/source/source.h"

enum { TEXT_FIELDS_MAX = COLUMNS_MAX, TEXT_LINE_BYTES = 1 << 20, QUOTE_BYTES = 48 };

/* The most that a file may hold in comments and blank lines. */
enum { TEXT_IDLE_BYTES = 128 << 20 };

struct field {
    const char *start;
    size_t length;
};

struct text_span {
    const char *start, *end;
};

/* Control-Z is the end-of-file mark of DOS. Other control characters stay in a field, and spoil it. */
static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

struct text {
    struct source *source;
    int64_t line;                         /* the number of the present line, from 1 */
    int field_count;                      /* on it, counting those not stored; 0 at the end of the file */
    struct field fields[TEXT_FIELDS_MAX]; /* valid until the next line is read */
    unsigned quoted;                      /* bit i: field i was in quotation marks */
    unsigned paired;                      /* bit i: fields i and i + 1 were one complex number */
    bool splits_complex;                  /* whether such a number is split */
    char separator; /* between cells, which may be empty, though not at the end of a line; 0: blanks */
    char *line_start;

    /* For one that is read as records, in place of fields. */
    struct text_span record; /* the present line, without trailing blanks; valid until the next is read */
    bool ended;              /* there is no present line */
    int64_t idle_bytes;      /* in the lines that were skipped */

    /* buffer <= next <= whole_end <= end, and [next, whole_end) is whole lines, each ending in '\n'. */
    char *buffer, *next, *whole_end, *end;
    int64_t line_bytes;  /* the longest line that the buffer holds */
    bool has_long_lines; /* it grows to hold any */
    bool is_block;       /* it ends with its buffer */
    bool after_return;   /* the latest byte was a carriage return */
    bool unterminated;   /* the buffer holds the last line, which had no line end */
    int64_t open_line;   /* that line, if it has fields; else 0 */

    /* The first line with each kind of decimal mark, or 0. */
    int64_t point_line, comma_line, doubtful_comma_line;
};

/* Call text_close whether or not this succeeds. */
bool text_open(struct text *text, struct source *source);

void text_close(struct text *text);

/* Whether the head of `source`, as text, passes `test`. Consumes nothing. */
bool text_peek(const struct source *source, bool (*test)(struct text *text));

/* Moves to the next line that has any fields. A field that starts with % or # starts a comment, and
 * one in quotation marks loses them. */
bool text_next(struct text *text);

/* The same, but comments and quotation marks are text like any other. */
bool text_next_with_comments(struct text *text);

/* Moves to the very next line, which is [line_start, next) with its line end, and empty at the end of the
 * file. It may be of any length. */
bool text_next_unsplit(struct text *text);

/* Steps back, so that the present line is read again. */
void text_unread(struct text *text);

/* Splits the line at `at` as text_next would, or if `plain` as text_next_with_comments would, and returns the
 * start of the next line. */
const char *text_split(struct text *text, const char *at, bool plain);

/* For lines with more fields than are stored: takes the one at `at`, and returns where the next starts. */
const char *text_next_field(const struct text *text, const char *at, struct field *field);

/* Splits the present line again, and sets the separator for those to come: blanks if they part it into
 * `least` or more numbers and nothing else, otherwise whichever gives the most numbers. It may be left with
 * no fields. */
void text_choose_separator(struct text *text, int least);

/* Whether field `index` is stored, and a number that does not start or end with a comma. */
bool text_is_number(const struct text *text, int index);

/* How many of the stored fields are. */
int text_count_numbers(const struct text *text);

/* Whether every field is stored, and is digits alone. */
bool text_is_whole_numbers(const struct text *text);

/* Whether it is digits alone, and too few of them to overflow; and if so their value. */
static inline bool field_digits(struct field field, int64_t *value)
{
    enum { SAFE_DIGITS = 18 };
    int64_t sum = 0;
    size_t digits = 0, most = field.length < SAFE_DIGITS ? field.length : SAFE_DIGITS;
    for (; digits < most; digits++) {
        uint64_t digit = (uint64_t)field.start[digits] - '0';
        if (digit > 9)
            break;
        sum = sum * 10 + (int64_t)digit;
    }
    *value = sum;
    return digits == field.length && digits > 0;
}

/* Whatever its letter case. `word` is in lower case. */
bool field_is(struct field field, const char *word);

/* Whether `field` is a whole complex number, such as (1,2) or 1+2j, and if so its parts. */
bool field_split_complex(struct field field, struct field parts[2]);

/* A block is a text that holds some whole lines of another, for one thread to parse. Close it like any other.
 */
bool text_open_block(struct text *block, const struct text *text, struct source *stand_in);

/* Moves the next lines of `text` to `block`; none at the end of the file. */
bool text_take_block(struct text *text, struct text *block);

/* Passes on what a block has noted and warned of. This may overlap with text_take_block for another block. */
void text_merge_block(struct text *text, const struct text *block);

/* For a file that has passed TEXT_IDLE_BYTES. Returns false. */
bool text_refuse_idle(struct text *text);

/* Field `index` of the present line, as a number. */
bool text_real(struct text *text, int index, double *value);

/* The same for a whole number, which R and MATLAB may write as 1e+05. `what` names it in a refusal. */
bool text_integer(struct text *text, int index, const char *what, int64_t *value);

/* Call after the last line: fails if the file leaves it in doubt what its commas mean. */
bool text_finish(struct text *text);

/* Returns `quote`, filled with `field` as it may be shown: escaped, and cut if long. */
const char *field_quote(struct field field, char quote[QUOTE_BYTES]);

/* The same for a message. It lasts until the end of the block. */
#define QUOTE(field) field_quote(field, (char[QUOTE_BYTES]){0})

/* REFUSE at the present line. */
#define REFUSE_LINE(text, ...) REFUSE((text)->source, (text)->line, __VA_ARGS__)

#define DECIMAL_COMMA_WARNING "commas are read as decimal points"
#define OPEN_LINE_WARNING "the last line has no line end; if the file was cut short, its last number is wrong"

#endif
