/* Matches the words of a line against the table in wordings.c. */
#include "store/matrix/text/statements.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { HEARD_BYTES = 512, WORDS_MAX = 64, WORD_BYTES = 24, NUMBER_DIGITS_MAX = 16 };

#define TIMES_SIGN "\xc3\x97"

struct word {
    char spelling[WORD_BYTES]; /* in lower case; empty for one that nothing should match */
    int64_t number;            /* -1 unless it is a whole number */
    bool is_label;             /* : or = follows */
    bool opens_clause;
    int start, end; /* in the line */
};

struct sentence {
    char line[HEARD_BYTES];
    int count;
    struct word words[WORDS_MAX];
};

/* The length of the file's name, fraction, date or time at `at`, or 0. */
static size_t opaque_length(const char *at)
{
    size_t length = strcspn(at, " \t,;=()");
    char next = at[length + strspn(at + length, " ")];
    if (is_letter(*at) && (next == '=' || at[length] == '(')) /* code, as in A.shape = */
        return 0;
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

/* A mark that may question or negate, and any letter beyond ASCII, is a word that nothing matches. */
static void split(struct sentence *sentence)
{
    bool has_words = false, is_enclosed = false, opens_clause = true;
    for (const char *at = sentence->line; *at && sentence->count < WORDS_MAX;) {
        bool is_foreign = *at & 0x80 || strchr("?!~<>", *at);
        if (!is_foreign && !is_letter(*at) && !is_digit(*at)) {
            is_enclosed = strchr("([", *at) || (is_enclosed && !strchr(")]", *at));
            opens_clause |= strchr(",;(", *at++) != NULL;
            continue;
        }
        struct word *word = &sentence->words[sentence->count++];
        *word =
            (struct word){.number = -1, .opens_clause = opens_clause, .start = (int)(at - sentence->line)};
        size_t skipped = is_foreign ? 1 : opaque_length(at);
        if (strncmp(at, TIMES_SIGN, 2) == 0) {
            skipped = 2;
            strcpy(word->spelling, "x");
        } else if (memchr(at, '.', skipped) && is_letter(at[skipped - 1])) {
            strcpy(word->spelling, "file");
        }
        has_words |= is_letter(*at);
        bool is_in_shape = is_enclosed || (sentence->count > 1 && strcmp(word[-1].spelling, "shape") == 0);
        at = skipped ? at + skipped : spell(at, has_words && !is_in_shape, word);
        word->end = (int)(at - sentence->line);
        char mark = at[strspn(at, " \"'|)")];
        word->is_label = mark == ':' || mark == '=';
        opens_clause = false;
    }
}

/* `choices` end at a space or the string's end. */
static bool is_among(const struct word *word, const char *choices)
{
    for (;; choices++) {
        size_t length = strcspn(choices, "| "), same = 0;
        while (same < length && word->spelling[same] &&
               (choices[same] == word->spelling[same] || (choices[same] == '?' && word->number < 0)))
            same++;
        if (same == length && !word->spelling[same])
            return true;
        choices += length;
        if (*choices != '|')
            return false;
    }
}

/* Returns the word after the match, or 0 if there is none. Puts what it captures in `numbers`, by topic. */
static int match_end(const struct sentence *sentence, int first, const char *term,
                     int64_t numbers[TOPIC_COUNT])
{
    int next = first;
    for (; *term; term += strcspn(term, " "), term += *term == ' ') {
        if (strchr("^$:", *term)) {
            if (*term == ':' ? !sentence->words[next - 1].is_label
                             : next != (*term == '^' ? 0 : sentence->count))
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
    /* In "run 7 rows: 2", the label belongs to the number after it. */
    const struct word *last = &sentence->words[next - 1];
    bool is_stolen =
        sentence->words[first].number >= 0 && last->is_label && next < sentence->count && last[1].number >= 0;
    return is_stolen ? 0 : next;
}

/* The line from its start, or from the first word that leaves room for the match. */
static void quote(const struct sentence *sentence, int first, int end, char shown[QUOTE_BYTES])
{
    const char *start = sentence->line;
    const char *reach = start + sentence->words[end - 1].end;
    for (int word = 0; word <= first && reach - start + sizeof "\\x00..." > QUOTE_BYTES; word++)
        start = sentence->line + sentence->words[word].start;
    size_t length = strlen(start);
    while (length > 0 && strchr(" ,;", start[length - 1]))
        length--;
    field_quote((struct field){start, length}, shown);
}

/* A firm statement overrules loose ones. */
static void record(struct statements *statements, enum topic topic, struct statement statement, int64_t value)
{
    struct statement *earlier = &statements->on[topic], *against = &statements->against[topic];
    statement.value = value;
    if (!earlier->line || (earlier->is_loose && !statement.is_loose)) {
        *earlier = statement;
        *against = (struct statement){0};
    } else if (earlier->value != value && earlier->is_loose == statement.is_loose && !against->line) {
        *against = statement;
    }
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

struct match {
    const struct wording *wording;
    int first, end;
    int64_t numbers[TOPIC_COUNT];
};

static bool find_wording(const struct statements *statements, const struct sentence *sentence, int first,
                         enum line_kind kind, struct match *found)
{
    found->first = first;
    for (found->wording = wordings; found->wording->pattern; found->wording++) {
        const struct wording *wording = found->wording;
        if ((wording->is_of_sizes && kind != LINE_SIZES) ||
            (wording->within && !is_stated(statements, TOPIC_DIALECT, wording->within)))
            continue;
        memset(found->numbers, -1, sizeof found->numbers);
        found->end = match_end(sentence, first, wording->pattern, found->numbers);
        if (found->end)
            return true;
    }
    return false;
}

static bool hear(struct statements *statements, const struct sentence *sentence, int64_t line,
                 enum line_kind kind)
{
    const struct word *words = sentence->words;
    struct match matches[WORDS_MAX];
    int count = 0;
    bool is_prose = false, has_firm = false;
    for (int word = 0; word < sentence->count;) {
        if (find_wording(statements, sentence, word, kind, &matches[count]))
            word = matches[count++].end;
        else
            is_prose |= !is_among(&words[word++], neutral_words);
    }
    for (const struct match *found = matches; found < matches + count; found++) {
        bool is_clause = words[found->first].opens_clause &&
                         (found->end == sentence->count || words[found->end].opens_clause);
        if (is_prose && found->wording->is_common && !is_clause)
            continue;
        struct statement statement = {
            .line = line, .is_loose = is_prose || (found->wording->is_loose && kind != LINE_SIZES)};
        quote(sentence, found->first, found->end, statement.quote);
        follow(statements, found->wording, statement, found->numbers);
        has_firm |= !statement.is_loose;
    }
    return has_firm;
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
    return hear(statements, &sentence, line, kind);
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
    if (is_firm(second) && second->line == first->line)
        return REFUSE_STATEMENT(source, first, "could mean two things; %s", remedy);
    return !is_firm(second) || REFUSE_STATEMENT(source, second, "disagrees with '%s' on line %" PRId64 "; %s",
                                                first->quote, first->line, remedy);
}
