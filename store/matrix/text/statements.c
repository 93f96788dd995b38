/* Matches the words of a line against the table in wordings.c. */
#include "store/matrix/text/wordings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { HEARD_BYTES = 512, WORDS_MAX = 64, WORD_BYTES = 24, NUMBER_DIGITS_MAX = 16 };

#define DIGITS "0123456789"
#define TIMES_SIGN "\xc3\x97"

struct word {
    char spelling[WORD_BYTES]; /* in lower case; empty for one that nothing should match */
    int64_t number;            /* -1 unless it is a whole number */
    bool is_label;             /* : or = follows */
    int start, end;            /* in the line */
};

struct sentence {
    char line[HEARD_BYTES];
    int count;
    struct word words[WORDS_MAX];
};

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The length of the file's name, fraction, date or time at `at`, or 0. */
static size_t opaque_length(const char *at)
{
    size_t length = strcspn(at, " \t,;=()");
    for (size_t i = 1; i + 1 < length; i++)
        if (((at[i] == '.' || at[i] == '/') && (is_letter(at[i + 1]) || is_digit(at[i + 1]))) ||
            ((at[i] == '-' || at[i] == ':') && is_digit(at[i - 1]) && is_digit(at[i + 1])))
            return memchr(at, ':', i) && is_letter(*at) ? 0 : length;
    return 0;
}

/* Takes the letters or digits at `at`, and returns their end. Commas group thousands if `may_group`. */
static const char *spell(const char *at, bool may_group, struct word *word)
{
    bool is_number = is_digit(*at);
    size_t length = 0;
    word->number = is_number ? 0 : -1;
    while (is_number ? is_digit(*at) : is_letter(*at)) {
        if (length + 1 < WORD_BYTES)
            word->spelling[length] = (char)(*at | 0x20);
        if (++length > NUMBER_DIGITS_MAX)
            word->number = -1;
        else if (is_number)
            word->number = word->number * 10 + (*at - '0');
        at++;
        at += is_number && may_group && *at == ',' && strspn(at + 1, DIGITS) == 3;
    }
    return at;
}

static void split(struct sentence *sentence)
{
    bool has_words = false, is_enclosed = false;
    for (const char *at = sentence->line; *at && sentence->count < WORDS_MAX;) {
        bool is_times = strncmp(at, TIMES_SIGN, 2) == 0;
        if (!is_times && !is_letter(*at) && !is_digit(*at)) {
            is_enclosed = strchr("([", *at) || (is_enclosed && !strchr(")]", *at));
            at++;
            continue;
        }
        struct word *word = &sentence->words[sentence->count++];
        *word = (struct word){
            .spelling = {is_times ? 'x' : 0}, .number = -1, .start = (int)(at - sentence->line)};
        size_t skipped = is_times ? 2 : opaque_length(at);
        has_words |= is_letter(*at);
        bool is_in_shape = is_enclosed || (sentence->count > 1 && strcmp(word[-1].spelling, "shape") == 0);
        at = skipped ? at + skipped : spell(at, has_words && !is_in_shape, word);
        word->end = (int)(at - sentence->line);
        char mark = at[strspn(at, " \t")];
        word->is_label = mark == ':' || mark == '=';
    }
}

/* `choices` end at a space or the string's end. */
static bool is_among(const struct word *word, const char *choices)
{
    for (;; choices++) {
        size_t length = strcspn(choices, "| "), same = 0;
        while (same < length && word->spelling[same] &&
               (choices[same] == word->spelling[same] || choices[same] == '?'))
            same++;
        if (same == length && !word->spelling[same])
            return true;
        choices += length;
        if (*choices != '|')
            return false;
    }
}

/* Returns the word after the match, or 0 if there is none. Puts what it captures in `numbers`, by topic. */
static int match(const struct sentence *sentence, int first, const char *term, int64_t numbers[TOPIC_COUNT])
{
    int next = first;
    for (; *term; term += strcspn(term, " "), term += *term == ' ') {
        if (*term == '^' || *term == '$') {
            if (next != (*term == '^' ? 0 : sentence->count))
                return 0;
            continue;
        }
        if (next == sentence->count)
            return 0;
        const struct word *word = &sentence->words[next++];
        const char *letter = strchr(TOPIC_LETTERS, *term);
        if (letter || *term == '#' ? word->number < 0 : !is_among(word, term))
            return 0;
        if (letter)
            numbers[letter - TOPIC_LETTERS] = word->number;
    }
    return next;
}

/* Whether what follows gives the match another sense, as in "10 x 10 grid" or "run 2 rows: 5". */
static bool is_voided_after(const struct sentence *sentence, int first, int end)
{
    const struct word *words = sentence->words;
    if (end == sentence->count || sentence->line[words[end - 1].end] == ',')
        return false;
    return is_among(&words[end], voiding_after) ||
           (words[first].number >= 0 && words[end - 1].is_label && words[end].number >= 0);
}

/* The line from its start, or from the match if that would not be shown. */
static void quote(const struct sentence *sentence, int first, int end, char shown[QUOTE_BYTES])
{
    const char *start = sentence->line;
    if (sentence->words[end - 1].end + sizeof "\\x00..." > QUOTE_BYTES)
        start += sentence->words[first].start;
    size_t length = strlen(start);
    while (length > 0 && strchr(" ,;", start[length - 1]))
        length--;
    field_quote((struct field){start, length}, shown);
}

static void record(struct statements *statements, enum topic topic, struct statement statement, int64_t value)
{
    struct statement *earlier = &statements->on[topic];
    statement.value = value;
    if (!earlier->line || (earlier->is_loose && !statement.is_loose))
        *earlier = statement;
    else if (earlier->value != value && !statement.is_loose && !statements->against[topic].line)
        statements->against[topic] = statement;
}

static void follow(struct statements *statements, const struct wording *wording, struct statement statement,
                   const int64_t numbers[TOPIC_COUNT])
{
    for (int topic = 0; topic < TOPIC_COUNT; topic++) {
        if (numbers[topic] >= 0)
            record(statements, topic, statement, numbers[topic] + wording->added);
        if (wording->says[topic])
            record(statements, topic, statement, wording->says[topic]);
    }
    if (wording->refusal && !statements->refusal) {
        statements->refusal = wording->refusal;
        statements->refused = statement;
    }
}

/* Returns the next word to look at. */
static int hear_from(struct statements *statements, const struct sentence *sentence, int first, int64_t line,
                     enum line_kind kind, bool *is_firm)
{
    for (const struct wording *wording = wordings; wording->pattern; wording++) {
        if ((wording->is_of_sizes && kind != LINE_SIZES) ||
            (wording->within && !is_stated(statements, TOPIC_DIALECT, wording->within)))
            continue;
        int64_t numbers[TOPIC_COUNT];
        memset(numbers, -1, sizeof numbers);
        int end = match(sentence, first, wording->pattern, numbers);
        if (!end)
            continue;
        if (first > 0 && is_among(&sentence->words[first - 1], voiding_before))
            return end;
        if (is_voided_after(sentence, first, end))
            break;
        struct statement statement = {.line = line, .is_loose = wording->is_loose && kind != LINE_SIZES};
        quote(sentence, first, end, statement.quote);
        follow(statements, wording, statement, numbers);
        *is_firm |= !statement.is_loose;
        return end;
    }
    return first + 1;
}

bool statements_hear(struct statements *statements, const char *start, int64_t line, enum line_kind kind)
{
    if (kind != LINE_SIZES && statements->lines_heard == STATEMENT_LINES_MAX)
        return false;
    statements->lines_heard += kind != LINE_SIZES;
    struct sentence sentence = {0};
    while (is_blank(*start))
        start++;
    for (int i = 0; i + 1 < HEARD_BYTES && start[i] != '\n'; i++)
        sentence.line[i] = (char)(is_blank(start[i]) ? ' ' : start[i]);
    split(&sentence);
    bool is_firm = false;
    for (int word = 0; word < sentence.count;)
        word = hear_from(statements, &sentence, word, line, kind, &is_firm);
    return is_firm;
}

void statements_hear_comments(struct statements *statements, const char *at, const char *end, int64_t line)
{
    for (; at < end; at = (const char *)rawmemchr(at, '\n') + 1, line++) {
        at += strspn(at, " \t\",;");
        if (*at == '%' || *at == '#')
            statements_hear(statements, at, line, LINE_PROSE);
        else if (*at != '\n')
            return;
    }
}

void statement_warn(struct source *source, enum warning kind, const struct statement *statement,
                    const char *rest)
{
    char message[WARNING_BYTES];
    snprintf(message, sizeof message, "'%s' %s", statement->quote, rest);
    source_warn(source, kind, statement->line, message);
}

bool statements_agree(const struct statements *statements, enum topic topic, struct source *source,
                      const char *remedy)
{
    const struct statement *first = &statements->on[topic], *second = &statements->against[topic];
    if (second->line && second->line == first->line)
        return REFUSE_STATEMENT(source, first, "could mean two things; %s", remedy);
    return !second->line || REFUSE_STATEMENT(source, second, "disagrees with '%s' on line %" PRId64 "; %s",
                                             first->quote, first->line, remedy);
}
